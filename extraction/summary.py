"""All that a harvest needs of a page, as plain data that can be sent, cached and stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec

from extraction.blocks.gates import hides_prices
from extraction.blocks.model import View
from extraction.blocks.obstacles import Obstacle, find_obstacle
from extraction.blocks.shells import awaits_script
from extraction.blocks.view import view_page
from extraction.css.sheets import Stylesheets
from extraction.discovery.model import Navigation
from extraction.discovery.navigation import read_navigation
from extraction.html.document import Document
from extraction.page import collection_paused
from extraction.schemas import Schema
from extraction.sdom import adapter
from extraction.sdom.reading import Reading
from extraction.values.context import Options
from extraction.visual.building import lay_out


@dataclass(slots=True, kw_only=True)
class PageSummary:
    url: str
    kind: str
    title: str
    navigation: Navigation
    # By the schema's name.
    readings: dict[str, Reading] = field(default_factory=dict)
    obstacle: Obstacle | None = None
    # Whether a browser would show prices or entries that the page lacks.
    awaits_script: bool = False
    # Whether it asks the visitor to sign in for its prices.
    hides_prices: bool = False
    warnings: list[str] = field(default_factory=list)


def summarise(
    document: Document, stylesheets: Stylesheets, schemas: Sequence[Schema], options: Options
) -> PageSummary:
    """Analyse a page, which uses its document up. The result depends on the arguments alone."""
    with collection_paused():
        layout = lay_out(document, stylesheets)
        summary = _summary_of(view_page(layout, options), schemas)
        layout.dismantle()
    return summary


def _summary_of(view: View, schemas: Sequence[Schema]) -> PageSummary:
    document = view.layout.document
    navigation = read_navigation(view)
    readings = {schema.name: adapter.read(view, schema) for schema in schemas}
    of_schemas = [warning for reading in readings.values() for warning in reading.warnings]
    return PageSummary(
        url=document.url or "",
        kind=view.kind,
        title=navigation.title,
        navigation=navigation,
        readings=readings,
        obstacle=find_obstacle(view),
        awaits_script=awaits_script(view),
        hides_prices=hides_prices(view),
        warnings=[*document.warnings, *of_schemas],
    )


encode = msgspec.msgpack.Encoder().encode
decode = msgspec.msgpack.Decoder(PageSummary).decode
