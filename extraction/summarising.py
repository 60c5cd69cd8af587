"""From a page to its summary: every stage of the analysis, in order."""

from collections.abc import Iterable, Sequence

from extraction.blocks.gates import hides_prices
from extraction.blocks.obstacles import find_obstacle
from extraction.blocks.shells import awaits_script
from extraction.css.sheets import Stylesheets
from extraction.discovery.model import LinkKind, Navigation, Signal
from extraction.discovery.navigation import read_navigation
from extraction.discovery.pagers.guessing import guess_next_page, pages_by_script
from extraction.html.document import Document
from extraction.page import collection_paused
from extraction.schemas import Schema
from extraction.sdom.adapter import PageReader
from extraction.sdom.reading import Reading
from extraction.summary import PageSummary, Shown, encode
from extraction.values.context import Options
from extraction.visual.building import lay_out


def summarise(
    document: Document, stylesheets: Stylesheets, schemas: Sequence[Schema], options: Options
) -> PageSummary:
    """Analyse a page, which uses its document up. The result depends on the arguments alone."""
    with collection_paused():
        layout = lay_out(document, stylesheets)
        summary = _summary_of(PageReader(layout, options), schemas)
        layout.dismantle()
        # Freed now, the page is not there to be walked when the collector wakes.
        del layout
    return summary


def _summary_of(reader: PageReader, schemas: Sequence[Schema]) -> PageSummary:
    view, document = reader.view, reader.view.layout.document
    navigation = read_navigation(view)
    readings = {schema.name: reader.read(schema) for schema in schemas}
    _lead_to_variants(navigation, readings.values())
    promised = max((one.promised or 0 for one in readings.values()), default=0)
    if guess := guess_next_page(view, navigation, promised):
        navigation.links = [*(one for one in navigation.links if one.url != guess.url), guess]
    of_schemas = [warning for reading in readings.values() for warning in reading.warnings]
    return PageSummary(
        url=document.url or "",
        kind=view.kind,
        title=navigation.title,
        navigation=navigation,
        subjects=_shown(one for one in readings.values() if not one.listed),
        entries=_shown(one for one in readings.values() if one.listed),
        encoded_readings=encode(readings),
        obstacle=find_obstacle(view),
        awaits_script=awaits_script(view),
        pages_by_script=not navigation.next_url and pages_by_script(view),
        hides_prices=hides_prices(view),
        warnings=[*document.warnings, *of_schemas],
    )


def _shown(readings: Iterable[Reading]) -> list[Shown]:
    return [Shown.of(record) for reading in readings for record in reading.records]


def _lead_to_variants(navigation: Navigation, readings: Iterable[Reading]) -> None:
    """A size whose price only its own page shows is part of the product."""
    subjects = (one.subject for one in readings if one.subject and one.kind and not one.listed)
    listed = filter(None, (subject.best("variants") for subject in subjects))
    variants = (one for found in listed for one in found.value if isinstance(one, dict))
    urls = {one["url"] for one in variants if "url" in one and "price" not in one}
    for link in navigation.links if urls else ():
        if link.url in urls and link.kind not in (LinkKind.ACTION, LinkKind.AWAY):
            link.kind, link.reason = LinkKind.DOWN, Signal.VARIANT
