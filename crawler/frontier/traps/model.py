"""The kinds of trap, and the likenesses of addresses by which they are told."""

from enum import StrEnum

from crawler.frontier.url import split
from extraction.discovery.series import DIGITS, paging
from extraction.html.urls import Address, address


class Trap(StrEnum):
    CALENDAR = "calendar"
    ENDLESS_CHAIN = "endless_chain"
    ENDLESS_PAGER = "endless_pager"
    FILTER = "filter"
    REPEATING_PATH = "repeating_path"


def series_of(url: str) -> Address:
    """The same for all pages of one listing."""
    return paging(address(url)).series


def family_of(url: str) -> str:
    """The same for addresses that differ in their numbers alone."""
    return DIGITS.sub("", split(url).normal).rstrip("/-_.")
