"""How large a page may be. The spider has a setting for each: `LIMIT_` and its name."""

from dataclasses import dataclass

from extraction.errors import LimitError

MIB = 2**20


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Past a page limit the page is refused; past a stylesheet limit the sheet is skipped."""

    page_bytes: int = 32 * MIB
    elements: int = 500_000
    nesting: int = 2_000
    attributes: int = 20_000
    # How many style rules may apply to one element.
    rules_per_element: int = 5_000
    table_cells: int = 2_000_000
    stylesheets: int = 50
    stylesheet_bytes: int = 5 * MIB
    import_depth: int = 5


DEFAULT_LIMITS = Limits()


def enforce(limits: Limits, name: str, amount: int) -> None:
    """Refuse the page when `amount` is past the limit called `name`."""
    if amount > getattr(limits, name):
        raise LimitError(f"the page is past {describe(limits, name)}")


def describe(limits: Limits, name: str) -> str:
    """The limit in words, with the setting that raises it."""
    return f"the {name.replace('_', ' ')} limit of {getattr(limits, name):,} (LIMIT_{name.upper()})"
