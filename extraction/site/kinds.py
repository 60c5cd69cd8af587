"""What a site says of whether a page is a product's own, a listing or neither."""

from collections import Counter
from decimal import Decimal

from extraction.sdom.candidate import Features
from extraction.sdom.ranking import gain
from extraction.sdom.reading import DETAIL, LIST, Draft, Reading
from extraction.site.templates import HALF_SAY, Template, Templates, majority

TABLES = ("site",)
# With so many pages that cards lead to, a site has shown what its product pages are like.
MIN_CARDED = 5
# A page that so many products have in their breadcrumbs is their category.
MIN_HEADED = 2
# A table of delivery costs has no more rows than this, and a price list has many.
FEW_ROWS = 5
# Goods with no pages are shown with pictures when this share of them are.
PICTURED_SHARE = 2 / 3
# What a catalogue says of its goods, and a site does not say of its staff or its news.
GOODS_TERMS = ("sku", "gtin", "mpn", "brand", "material", "spec", "color", "size", "variants")


class KindVotes:
    def __init__(self, templates: Templates) -> None:
        self._templates = templates
        self._carded = sum(one.carded for one in templates.all if _makes_products(one))

    def apply(self, url: str, reading: Reading, template: Template | None) -> None:
        alone = reading.kind_alone()
        others = template.kinds - Counter([alone]) if template else Counter()
        lists_several = alone == LIST and len(reading.entries) > 1
        numbered = 0 if lists_several else _offer_one_thing(self._templates.beside(url).numbered)
        for kind in reading.kinds:
            # That its like show no goods does not speak against those that it lists.
            voters = others.total() - others[None] * (kind.value == LIST)
            features: Features = {"like_its_template": majority(others[kind.value], voters)}
            if kind.value == DETAIL and reading.subject:
                features["numbered_like_products"] = numbered
                features |= self._of_a_product(url, reading.subject, template)
                if self._is_a_tile_s_page(url, reading):
                    features["its_card_leads_here"] = 0
                if template and alone != LIST and not features["apart_from_the_goods"]:
                    features |= self._of_one_with_no_price(reading.subject, template)
            else:
                features["numbered_like_products"] = -numbered
                features["rows_among_pages"] = self._rows_among_pages(url, reading.entries)
            kind.score += gain(features, TABLES)

    def _of_a_product(self, url: str, subject: Draft, template: Template | None) -> Features:
        templates = self._templates
        card, siblings = templates.cards.get(url), templates.beside(url).all
        titles = subject.candidates.get(subject.title or "", ())
        is_unlike = card is None and not (template and _makes_products(template))
        # One template may make a site's products, its news and its references.
        voters = 1 if card is None and self._carded >= MIN_CARDED else HALF_SAY
        offer_nothing = templates.has_prices and siblings[None] == siblings.total() >= voters
        is_goods = _is_specified(subject) or bool(card and card.price)
        return {
            "its_card_leads_here": any(card and card.name == one.key for one in titles),
            "unlike_the_products": self._carded >= MIN_CARDED and is_unlike,
            "apart_from_the_goods": self._carded >= MIN_CARDED
            and not (is_unlike or card or templates.has_carded_siblings(url))
            and not (is_goods or subject.best("availability")),
            "an_article": templates.is_article(url, subject),
            "heads_products": templates.headed[url] >= MIN_HEADED and not subject.best("variants"),
            "among_pages_that_offer_nothing": offer_nothing and not is_goods,
        }

    def _is_a_tile_s_page(self, url: str, reading: Reading) -> bool:
        """Its card's price is the lowest of those that it lists, and it has none of its own."""
        card, own = self._templates.cards.get(url), reading.subject
        prices = [price for one in reading.entries if (price := one.best("price"))]
        if card is None or len(prices) < 2 or (own and own.best("price")):
            return False
        return card.price == min(prices, key=lambda one: Decimal(one.value)).key

    def _of_one_with_no_price(self, subject: Draft, template: Template) -> Features:
        """Pages that show no price read as no product alone, so their own say is not asked."""
        if template.kinds[None] <= template.kinds[LIST]:
            return {}
        carded = max(majority(template.carded, template.size), 0)
        entered = max(majority(template.entered, template.size), 0)
        entered *= _is_specified(subject) and not self._templates.has_prices
        if not (carded or entered):
            return {}
        return {
            "cards_lead_to_its_like": carded,
            "listed_like_goods": entered,
            "like_its_template": 0,
            "unlike_the_products": 0,
        }

    def _rows_among_pages(self, url: str, entries: list[Draft]) -> float:
        plain, pictured = self._templates.plain_rows, self._templates.pictured_rows
        have_pages = self._carded >= max(MIN_CARDED, plain)
        have_pictures = pictured >= max(MIN_CARDED, PICTURED_SHARE * plain)
        is_unusual = have_pages or (have_pictures and not any(one.best("image") for one in entries))
        if is_unusual and all(one.url == url and not one.best("sku") for one in entries):
            return FEW_ROWS / max(len(entries), FEW_ROWS)
        return 0


def _offer_one_thing(offers: Counter[str | None]) -> float:
    """Where most of `/goods/1`, `/goods/2` and so on offer a thing, the rest only lack a price."""
    if 2 * offers[DETAIL] <= offers.total() or offers[DETAIL] < HALF_SAY:
        return 0
    return majority(offers[DETAIL], offers[DETAIL] + offers[LIST])


def _is_specified(subject: Draft) -> bool:
    return any(map(subject.best, GOODS_TERMS))


def _makes_products(template: Template) -> bool:
    return 2 * template.kinds[DETAIL] > template.size and template.carded > 0
