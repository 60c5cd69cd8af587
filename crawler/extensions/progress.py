"""Progress: a live line on a terminal, and a log line now and then elsewhere."""

import asyncio
import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings

logger = logging.getLogger(__name__)

REFRESH_SECONDS = 0.25
LOG_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Progress:
    pages: int = 0
    queued: int = 0
    lost: int = 0
    joining: bool = False

    def __str__(self) -> str:
        doing = "joining their records" if self.joining else f"{self.queued:,} waiting"
        return f"{self.pages:,} pages read, {self.lost:,} lost, {doing}"


def is_live(settings: "BaseSettings") -> bool:
    return sys.stderr.isatty() and settings.getbool("LOG_ENABLED")


async def show_progress(measure: Callable[[], Progress], *, live: bool) -> None:
    """Runs until it is cancelled."""
    with _live_line() if live else _log_lines() as show:
        while True:
            show(measure())
            await asyncio.sleep(REFRESH_SECONDS)


@contextmanager
def _log_lines() -> Iterator[Callable[[Progress], None]]:
    due = time.monotonic() + LOG_SECONDS

    def show(progress: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + LOG_SECONDS
            logger.info("%s", progress)

    yield show


@contextmanager
def _live_line() -> Iterator[Callable[[Progress], None]]:
    from rich import progress as bars
    from rich.console import Console
    from scrapy.utils.log import get_scrapy_root_handler

    terminal = sys.stderr
    with bars.Progress(
        bars.SpinnerColumn(),
        bars.BarColumn(bar_width=20),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.description}"),
        console=Console(file=terminal, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task("", total=None)

        def show(progress: Progress) -> None:
            total = progress.pages + progress.queued + 1
            display.update(task, description=str(progress), completed=progress.pages, total=total)

        # Rich now stands in for standard error, and keeps log lines above the live one.
        handler = get_scrapy_root_handler()
        if not isinstance(handler, logging.StreamHandler) or handler.stream is not terminal:
            yield show
            return
        handler.setStream(sys.stderr)
        try:
            yield show
        finally:
            handler.setStream(terminal)
