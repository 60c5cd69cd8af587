"""The main picture of a product's own page."""

from extraction.blocks.subject import Subject
from extraction.blocks.subject.names import likeness
from extraction.html.element import Element
from extraction.html.images import image_address
from extraction.sdom.product.draft import Draft
from extraction.vocabulary import fold, phrases

WEIGHTS = {"named_like_the_product": 3.0, "large": 1.5, "in_the_block": 1.0}
MAX_PICTURES = 40
# In pixels, where a picture states its width.
MIN_WIDTH, LARGE_WIDTH = 80, 250
MAX_WIDTH_DIGITS = 5
# The gallery is in the product's block, or beside it in a box at most this many levels up.
GALLERY_LEVELS = 3


def read_image(draft: Draft, subject: Subject) -> None:
    """The product's markup names its main picture; Open Graph often names only the logo."""
    document = draft.view.layout.document
    stated = [one for one in draft.stated_values("image") if _is_photo(one.text)]
    for value in stated:
        draft.put_stated("image", document.resolve(value.text), value)
    if draft.has("image"):
        return
    for box in (subject.block, *list(subject.block.ancestors())[:GALLERY_LEVELS]):
        pictures = [
            (picture, source)
            for picture in document.all("img", box)[:MAX_PICTURES]
            if draft.view.regions.is_content(picture)
            and (source := image_address(document, picture))
            and _is_photo(source)
            and (_width(picture) or MIN_WIDTH) >= MIN_WIDTH
        ]
        if pictures:
            picture, source = max(pictures, key=lambda one: _score(one[0], subject))
            put_picture(draft, source, picture)
            return


def put_picture(draft: Draft, address: str, picture: Element) -> None:
    """The evidence is the address as the page writes it."""
    file = address.rpartition("/")[2]
    written = next((text for text in picture.attrs.values() if file in text), address)
    draft.put("image", address, written, picture)


def _is_photo(source: str) -> bool:
    file = source.partition("?")[0].rpartition("/")[2].lower()
    return not source.startswith("data:") and not phrases("offers", "not_a_photo").search(file)


def _width(picture: Element) -> int | None:
    width = picture.attrs.get("width", "").removesuffix("px")
    return int(width) if width.isdecimal() and len(width) <= MAX_WIDTH_DIGITS else None


def _score(picture: Element, subject: Subject) -> float:
    signals = {
        "named_like_the_product": likeness(fold(picture.attrs.get("alt", "")), fold(subject.title)),
        "large": (_width(picture) or 0) >= LARGE_WIDTH,
        "in_the_block": picture in subject.block,
    }
    return sum(WEIGHTS[name] * value for name, value in signals.items())
