"""One page in, its encoded summary out. Nothing here touches the network or the store."""

import traceback
from collections import OrderedDict

from crawler.analysis.model import (
    Analysis,
    AnalysisConfig,
    Answer,
    NeedsSheets,
    PageSource,
    Unreadable,
    our_fault,
)
from extraction.css.sheets import missing_stylesheets
from extraction.errors import ExtractionError
from extraction.html.document import Document
from extraction.html.parsing import parse
from extraction.summarising import summarise
from extraction.summary import encode

SHEETS_KEPT = 128


class Analyser:
    """Keeps the latest stylesheets, so that they need not travel with each page."""

    def __init__(self, config: AnalysisConfig) -> None:
        self._config = config
        self._sheets: OrderedDict[str, bytes] = OrderedDict()

    def analyse(self, source: PageSource) -> Answer:
        try:
            return self._summarise(source)
        except ExtractionError as error:
            return Unreadable(str(error))
        except Exception as error:
            return Unreadable(our_fault(error), traceback.format_exc())

    def _summarise(self, source: PageSource) -> Analysis | NeedsSheets:
        config = self._config
        document = parse(source.body, source.url, source.encoding, config.limits)
        held, lacking = self._gather(document, source.sheets)
        if lacking:
            return NeedsSheets(lacking)
        summary = summarise(document, held, config.schemas, config.page_options)
        return Analysis(encode(summary), list(held))

    def _gather(
        self, document: Document, given: dict[str, bytes]
    ) -> tuple[dict[str, bytes], list[str]]:
        """The page's sheets that are at hand, and the next ones that are not."""
        held: dict[str, bytes] = {}
        while wanted := missing_stylesheets(document, held):
            at_hand = {url: given.get(url, self._sheets.get(url)) for url in wanted}
            held |= {url: sheet for url, sheet in at_hand.items() if sheet is not None}
            if lacking := [url for url in wanted if url not in held]:
                return held, lacking
        self._remember(held)
        return held, []

    def _remember(self, sheets: dict[str, bytes]) -> None:
        for url, sheet in sheets.items():
            self._sheets[url] = sheet
            self._sheets.move_to_end(url)
        while len(self._sheets) > SHEETS_KEPT:
            self._sheets.popitem(last=False)
