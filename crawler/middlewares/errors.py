"""Why a request gave no page."""

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest

ONE_LINE_BYTES = 200
CAUSES: dict[type[Exception], str] = {
    exceptions.CannotResolveHostError: "the host name was not found",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.DownloadTimeoutError: "the server did not answer in time (DOWNLOAD_TIMEOUT)",
    exceptions.ResponseDataLossError: "the answer broke off",
}


class PageRefused(IgnoreRequest):
    """We gave a page up. It is `lost` unless it was never ours to read."""

    def __init__(self, cause: str, *, lost: bool = True) -> None:
        super().__init__(cause)
        self.cause = cause
        self.lost = lost


class NotAPage(PageRefused):
    """The answer is another kind of file."""

    def __init__(self, media_type: str, size: int) -> None:
        # One line of plain text is a proxy's error, such as "no healthy upstream".
        is_error = media_type == "text/plain" and 0 < size <= ONE_LINE_BYTES
        super().__init__(f"it is {media_type}, not HTML", lost=is_error)
        self.is_data = media_type.endswith("json")


class Interrupted(IgnoreRequest):
    """The harvest began to stop while the request waited its turn. The page is still wanted."""


def describe_failure(error: BaseException) -> str:
    """The cause of a failed download, as a clause that a report can quote."""
    for kind, cause in CAUSES.items():
        if isinstance(error, kind):
            return cause
    if not isinstance(error, exceptions.DownloadFailedError):
        return str(error) or type(error).__name__
    # Twisted's own wording is a list of nested failures.
    detail = str(error).lower()
    if "certificate" in detail or "verificationerror" in detail:
        return "the server's certificate could not be verified"
    return "the secure connection failed" if "ssl" in detail else "the connection broke"
