"""Values that a link holds in its address: `mailto:`, `tel:` and the web."""

from collections.abc import Iterator

from extraction.html.element import Element
from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.page.sheet import Sheet
from extraction.values.emails import email_in_link, unscramble_email


def in_links(sheet: Sheet, term: Term) -> Iterator[Candidate]:
    """`mailto:` and `tel:` links that show something else than their address."""
    layout = sheet.layout
    for link in sheet.document.all("a"):
        value = linked_value(sheet, term, link)
        if value is None:
            continue
        shown = layout.text(link)
        is_written_out = sheet.reader.read(term, shown, expected=False)
        if not is_written_out and not term.false_friends.search(f"{shown.lower()} {value}"):
            # An icon belongs with the text before it.
            run = layout.runs[max(layout.run_starts[link.index] - (not shown), 0)]
            yield Candidate(
                term=term,
                value=[value] if term.repeated else value,
                shown=shown or value,
                element=link,
                line=run.line.index,
                signals=[Signal.RECOGNISED],
            )


def linked_value(sheet: Sheet, term: Term, link: Element) -> str | None:
    """What a link's address says, where that is a value of the term's type."""
    href = link.attrs.get("href", "")
    if term.type == "email":
        scrambled = (one.attrs.get("data-cfemail") for one in (link, *link.children))
        return email_in_link(href) or unscramble_email(next(filter(None, scrambled), ""))
    if term.type == "phone" and href.lower().startswith("tel:"):
        found = sheet.reader.read(term, href.partition(":")[2], expected=True)
        return found.value if found else None
    return sheet.document.resolve(href) if term.type == "url" else None
