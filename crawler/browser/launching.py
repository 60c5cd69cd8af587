"""Finding Chromium, and the options with which it is started."""

import shutil
from importlib.util import find_spec
from typing import Any

from scrapy.settings import BaseSettings

from crawler.errors import UsageError

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The browser has no network of its own: we download all that it asks for. These close the ways
# that cannot be intercepted, such as WebSockets, WebRTC and preconnects.
NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)


def require_browser(settings: BaseSettings) -> str:
    """The path of Chromium. Raises an error that says what to install."""
    if find_spec("scrapy_playwright") is None:
        raise UsageError(
            "Rendering needs the extra `browser`: run `pip install '.[browser]'` in the "
            "logicaldoc checkout, or `pip install scrapy-playwright`."
        )
    options = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    named = settings["BROWSER_PATH"] or options.get("executable_path")
    for program in [named] if named else PROGRAMS:
        if path := shutil.which(program):
            return path
    missing = f"there is none at {named}" if named else "there is none on the PATH"
    raise UsageError(
        f"Rendering needs Chromium, and {missing}: install it (`apt install chromium`), "
        "or give its path as BROWSER_PATH."
    )


def launch_options(settings: BaseSettings) -> dict[str, Any]:
    """The user's options for Playwright, with ours."""
    options = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    return {
        # Ctrl-C is Scrapy's to handle: it lets the open pages finish.
        "handle_sigint": False,
        **options,
        "executable_path": require_browser(settings),
        "args": [*options.get("args", []), *NO_NETWORK],
    }
