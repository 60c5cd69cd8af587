"""Signs that a harvest has missed products: a listing's own count, and addresses like theirs."""

from collections import Counter
from collections.abc import Iterable, Iterator

from extraction.discovery.forms import form_of, forms_of_products
from extraction.discovery.series import FOUND_SHARE, paging
from extraction.doubts import Doubt
from extraction.html.urls import Address, address, is_home
from extraction.sdom.reading import DETAIL
from extraction.site.checks import DOUBTED_SHARE, MAX_EXAMPLES, MIN_DOUBTED, MIN_RECORDS
from extraction.site.pages import Site
from extraction.site.things import Thing

# Addresses of one form are the products' when this share of the pages that have it are.
PRODUCT_SHARE = 0.9
# A template is the products' when this share of its pages are.
TEMPLATE_SHARE = 0.75


def short_listings(site: Site, things: list[Thing]) -> Iterator[Doubt]:
    """A listing says "37 items", and fewer were found on all its pages."""
    found: Counter[str] = Counter()
    # `/tents/` and `/tents/?page=1` are one listing, though the shop may shuffle it between them.
    firsts: dict[Address, str] = {}
    for thing in things:
        pages = sorted({site.first_page(page) for page in _listings_of(site, thing)})
        found.update({firsts.setdefault(paging(address(page)).series, page) for page in pages})
    promises = {page: site.reading(page).promised or 0 for page in found}
    lacking = {}
    for page, promised in () if _is_the_template_s(promises, found) else promises.items():
        # The home page counts the whole shop, whose categories may have led to the rest.
        count = len(things) if is_home(page) else found[page]
        if count < FOUND_SHARE * promised:
            lacking[page] = promised - count
    if (count := sum(lacking.values())) >= MIN_RECORDS:
        yield Doubt(
            kind="missed_products",
            message=f"Listings count {count} more products than were found on their pages.",
            count=count,
            examples=sorted(lacking, key=lambda page: (-lacking[page], page))[:MAX_EXAMPLES],
            advice="Try `-a scope=site`, or `-a render=auto` if a script loads the rest.",
        )


def _is_the_template_s(promises: dict[str, int], found: Counter[str]) -> bool:
    """Several listings give one count. Were they cut short, they would be of one length too."""
    pages = [page for page, promised in promises.items() if promised]
    counts, lengths = {promises[page] for page in pages}, {found[page] for page in pages}
    return len(pages) >= MIN_RECORDS and len(counts) == 1 < len(lengths)


def _listings_of(site: Site, thing: Thing) -> list[str]:
    """Those that show it; or else the page that it hangs from, whose card for it was not read."""
    if thing.mentions:
        return [mention.page for mention in thing.mentions]
    return list(filter(None, [site.placements[thing.pages[0]].parent]))


def barren_pages(site: Site, used: set[int]) -> Iterator[Doubt]:
    """Pages that the products' template made, and that are part of no record."""
    templates = {
        one for one in site.templates.all if one.kinds[DETAIL] >= TEMPLATE_SHARE * one.size
    }
    pages = [
        url
        for url in site.placements
        if site.templates.of(url) in templates and hash(url) not in used
    ]
    barren = sorted(url for url in pages if site.reading(url).kind is None)
    if len(barren) >= max(MIN_DOUBTED, DOUBTED_SHARE * len(used)):
        yield Doubt(
            kind="missed_products",
            message=f"{len(barren)} pages are built like the products' own, but show no offer.",
            count=len(barren),
            examples=barren[:MAX_EXAMPLES],
            advice="Try `-a render=auto`, or `logicaldoc teach --a-record URL`.",
        )


def like_products(site: Site, things: list[Thing], left: Iterable[str]) -> list[str]:
    """Those of the addresses that were left whose form is that of the products' pages."""
    products = (page for thing in things for page in thing.pages)
    forms = forms_of_products(products, site.placements, PRODUCT_SHARE)
    return sorted({url for url in left if form_of(url) in forms}) if forms else []


def left_products(urls: list[str], found: int) -> Iterator[Doubt]:
    if len(urls) >= max(MIN_RECORDS, (1 - FOUND_SHARE) * found):
        yield Doubt(
            kind="missed_products",
            message=f"{len(urls)} addresses like the products' were named and not read.",
            count=len(urls),
            examples=urls[:MAX_EXAMPLES],
            advice="Try `-a scope=site`, or a larger `-a max_pages`.",
        )
