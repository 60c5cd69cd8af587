"""The form of an address, by which a page that was not read looks like the products' pages."""

from collections import Counter
from collections.abc import Iterable
from urllib.parse import parse_qsl, urlsplit

from extraction.discovery.series import DIGITS

Form = tuple[object, ...]

# So many addresses make a form.
MIN_ALIKE = 4


def form_of(url: str) -> Form:
    """Its host, its first folder, its depth, its file's ending and the names of its parameters."""
    parts = urlsplit(url)
    *folders, leaf = parts.path.removesuffix("index.html").strip("/").split("/")
    names = sorted(name for name, _ in parse_qsl(parts.query))
    ending = leaf.rpartition(".")[2] if "." in leaf else ""
    return parts.netloc, DIGITS.sub("", "".join(folders[:1])), len(folders), ending, *names


def forms_of_products(products: Iterable[str], pages: Iterable[str], share: float) -> set[Form]:
    """The forms that belong to products on at least this share of the pages that have them."""
    own, every = Counter(map(form_of, products)), Counter(map(form_of, pages))
    return {form for form, count in own.items() if count >= max(MIN_ALIKE, share * every[form])}
