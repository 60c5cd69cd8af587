"""Reading one scope: its title, its price, then all else, each by finders and the one ranker."""

from collections.abc import Iterable

from extraction.schemas import Schema, Term
from extraction.sdom.attributes import attributes_of
from extraction.sdom.candidate import Candidate
from extraction.sdom.features import add_place, add_sense, add_title_sense
from extraction.sdom.finders import codes, images, sums, texts, tiers
from extraction.sdom.finders.companions import find_companions
from extraction.sdom.finders.labelled import find_labelled
from extraction.sdom.finders.nested import find_nested
from extraction.sdom.finders.overrides import find_overridden
from extraction.sdom.finders.ratings import find_ratings
from extraction.sdom.finders.shapes import find_by_shape
from extraction.sdom.finders.stated import find_own_markup, find_stated
from extraction.sdom.finders.stock import find_stock
from extraction.sdom.finders.taught import ANY_ELEMENT, apply_lessons, denied
from extraction.sdom.finders.titles import find_titles
from extraction.sdom.finders.variants import find_variants
from extraction.sdom.finders.wording import find_announced
from extraction.sdom.ranking import rank, score
from extraction.sdom.reading import ENTRY, MARKS_OF_A_SALE, PAGE, Draft
from extraction.sdom.scope import Scope
from extraction.sdom.slots import name_slots

# How many values of a term a draft keeps, and how far behind the best one they may be.
KEPT_VALUES, KEPT_GAP, KEPT_FOR_LESSONS = 4, 12.0, 12
# A site's votes cannot lift a value from lower than this.
HOPELESS = -7.0
# What a site's checks ask of a candidate.
LASTING_FEATURES = (*MARKS_OF_A_SALE, "against_markup")
FEATURES_BY_TERM = {
    "sku": codes.code_features,
    "mpn": codes.code_features,
    "brand": texts.brand_features,
    "category": texts.category_features,
}


def read_title(scope: Scope) -> None:
    """Find the values that need no title, since a title is told by standing above them."""
    add(scope, find_labelled(scope))
    add(scope, find_overridden(scope))
    for term in _own_terms(scope):
        if term.terms:
            add(scope, find_nested(scope, term))
        elif not (term.title or term.labelled or term.type == "money"):
            add(scope, find_by_shape(scope, term, scope.nodes))
    if title := scope.schema.title:
        add(scope, find_titles(scope))
        if not scope.schema.is_built_in(title):
            add(scope, find_announced(scope, title))
            add_title_sense(scope, title, scope.candidates.get(title.name, []))
        rank_term(scope, title)


def read_values(scope: Scope) -> None:
    """All but the title. What follows from a price, or from variants, comes after those."""
    is_product = scope.schema.base == "product"
    if scope.kind == PAGE:
        scope.stated = find_own_markup(scope) if is_product else []
        add(scope, find_stated(scope))
    for term in _own_terms(scope):
        if not (term.title or term.terms):
            add(scope, find_announced(scope, term))
            if term.type == "money":
                _add_sums(scope, term)
    if is_product:
        _read_product(scope)
    for name in list(scope.candidates):
        if name not in scope.rankings:
            _weigh(scope, scope.schema.terms[name])
    for lesson in scope.schema.lessons:
        if lesson.term in scope.schema.terms and lesson.term not in scope.rankings:
            _weigh(scope, scope.schema.terms[lesson.term])


def _read_product(scope: Scope) -> None:
    terms = scope.schema.terms
    if scope.goods is None:
        _add_sums(scope, terms["price"])
    _weigh(scope, terms["price"])
    if scope.goods is None:
        _add_companions(scope)
    if scope.kind == PAGE:
        add(scope, find_variants(scope))
        _weigh(scope, terms["variants"])
        add(scope, texts.find_descriptions(scope))
        for finder in (
            texts.find_brands,
            texts.find_categories,
            tiers.find_tiers,
            tiers.find_min_quantity,
        ):
            add(scope, finder(scope))
    if scope.goods is None:
        for finder in (find_stock, codes.find_codes, find_ratings, texts.find_entry_description):
            add(scope, finder(scope))
    add(scope, images.find_images(scope))
    _weigh(scope, terms["image"])
    add(scope, images.find_gallery(scope))


def _own_terms(scope: Scope) -> list[Term]:
    """The terms that only their schema describes."""
    if scope.schema.base != "product":
        return list(scope.schema.terms.values())
    return [scope.schema.terms[name] for name in scope.schema.added_terms]


def add(scope: Scope, found: Iterable[Candidate]) -> None:
    for one in found:
        scope.candidates.setdefault(one.term, []).append(one)


def _add_sums(scope: Scope, term: Term) -> None:
    found = sums.find_sums(scope, term)
    if term.labelled:
        lines = {one.line for one in scope.candidates.get(term.name, ())}
        found = [one for one in found if one.line in lines]
    _merge(scope, term.name, found)


def _add_companions(scope: Scope) -> None:
    found = list(find_companions(scope))
    for name in ("regular_price", "net_price", "tax_included"):
        _merge(scope, name, [one for one in found if one.term == name])


def _merge(scope: Scope, name: str, found: list[Candidate]) -> None:
    """A sum under its label is one candidate. The sums know best which are struck out or whose."""
    prices, kept = scope.page.view.prices, []
    for one in scope.candidates.get(name, ()):
        is_a_sum = one.method in ("query", "visual") and one.line is not None
        if not (is_a_sum and prices.among(scope.page.lines[one.line or 0].runs)):
            kept.append(one)
            continue
        for same in found:
            if (same.line, same.key) == (one.line, one.key) and same.method != "markup":
                same.features |= one.features
                same.method, same.label = one.method, one.label
                same.extras = one.extras | same.extras
                is_own = not scope.schema.is_built_in(scope.schema.terms[name])
                same.features["called_by_its_name"] = is_own and not one.features.get("loose_label")
    if kept or found:
        scope.candidates[name] = kept + found


def _weigh(scope: Scope, term: Term) -> None:
    candidates = scope.candidates.get(term.name, [])
    add_place(scope, term, candidates)
    if not scope.schema.is_built_in(term):
        add_sense(scope, term, candidates)
    elif more := FEATURES_BY_TERM.get(term.name):
        for one in candidates:
            one.features |= more(scope, one)
    rank_term(scope, term)


def rank_term(scope: Scope, term: Term) -> None:
    candidates = scope.candidates.get(term.name, [])
    if scope.schema.lessons:
        apply_lessons(scope, term, candidates)
        scope.candidates[term.name] = candidates
    score(candidates, tables_of(scope.schema, scope.kind, term))
    scope.rankings[term.name] = rank(candidates)


def tables_of(schema: Schema, scope_kind: str, term: Term) -> tuple[str, ...]:
    """The tables of weights that a term takes, the most particular first."""
    if term.title:
        return ("page_title" if scope_kind == PAGE else "entry_title", "title", "any")
    own = (term.name, "product") if schema.is_built_in(term) and term.name != "price" else ()
    listed = (f"{ENTRY}_{term.type}",) if scope_kind != PAGE and not own else ()
    return (*own, *listed, term.type, "any")


def draft_of(scope: Scope, url: str | None) -> Draft:
    """The best few values of each term, as plain data. An explanation keeps all, and why."""
    schema, page = scope.schema, scope.page
    draft = Draft(schema=schema.name, scope=scope.kind, url=url, block=_block(scope))
    draft.page, draft.expects_price = page.document.url, schema.base == "product"
    draft.title = schema.title.name if schema.title else None
    draft.attributes = attributes_of(scope)
    draft.candidates = {}
    for name in schema.terms:
        if (found := scope.candidates.get(name)) and (kept := _best_few(scope, name, found)):
            draft.candidates[name] = kept
    if scope.kind == PAGE:
        draft.shape = page.shape
        conventions = page.view.prices.conventions
        if conventions.currency and conventions.basis is not None:
            draft.currency = conventions.currency, conventions.basis.sureness
    titles = draft.candidates.get(draft.title or "")
    draft.denied = list(denied(scope, titles[0].slot if titles else ""))
    if page.view.options.explain:
        draft.weighed = dict(scope.candidates)
    return draft


def _best_few(scope: Scope, name: str, found: list[Candidate]) -> list[Candidate]:
    values = scope.rankings[name].values
    least = (
        max(HOPELESS, values[0].score - KEPT_GAP)
        if scope.kind == PAGE
        else max(0, values[0].score - 4)
    )
    if any(lesson.term == name for lesson in scope.schema.lessons):
        # After a redesign, the taught value may be any of them.
        values = values[:KEPT_FOR_LESSONS]
    else:
        values = [one for one in values[:KEPT_VALUES] if one.score > least or one.best.basis]
    if values and (scope.kind == PAGE or scope.schema.terms[name].title or name == "price"):
        name_slots(one for one in found if not one.slot.startswith(ANY_ELEMENT))
    url = scope.page.document.url
    return [
        Candidate(
            name,
            best.value,
            best.text,
            method=best.method,
            label=best.label,
            features={name: 1.0 for name in LASTING_FEATURES if best.features.get(name)},
            extras=best.extras,
            sign=best.sign,
            basis=best.basis,
            score=round(float(pooled), 3),
            page=url,
            xpath=best.place.xpath,
            slot=best.slot,
        )
        for best, pooled, _ in values
    ]


def _block(scope: Scope) -> str:
    if scope.holder or (scope.kind == PAGE and scope.schema.base == "product"):
        return scope.block.xpath
    winners = filter(None, map(scope.winner, scope.rankings))
    block = None
    for one in (one for one in winners if one.line is not None):
        block = block.common_ancestor(one.place) if block else one.place
    return (block or scope.page.document.body).xpath
