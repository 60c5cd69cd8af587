"""Putting the inspector's page together: its data, its script and its look, in one file."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict

from crawler.export.text import cell_text
from crawler.web.inspector.sights import Json, Sight
from crawler.web.links import REASONS
from crawler.web.templates import TEMPLATES
from extraction.records import Rival

# A record in its documented shape, and the candidates that lost, each with its page.
Explained = tuple[Json, list[tuple[Sight, Rival]]]


def inspector_html(
    title: str, sights: Sequence[Sight], records: Sequence[Explained], lesson: Json | None = None
) -> str:
    """With `lesson`, the page is the server's, and has a form to correct its record."""
    data = {
        "pages": [sight.to_json() for sight in sights],
        "reasons": REASONS,
        "records": [_record(sights, *explained) for explained in records],
    }
    template = TEMPLATES.get_template("inspector/inspector.html")
    return template.render(title=title, data=data, lesson=lesson, nonce=secrets.token_urlsafe())


def _record(sights: Sequence[Sight], record: Json, rivals: list[tuple[Sight, Rival]]) -> Json:
    fields = {
        name: {"name": name, "value": cell_text(value), "rivals": []}
        for name, value in record["fields"].items()
    }
    for name, proof in record["evidence"].items():
        if name in fields:
            where = _place(sights, proof.get("page"), proof["xpath"])
            fields[name] |= {"evidence": proof, "place": where}
    for sight, rival in rivals:
        # A term may have candidates and yet no value; that is when they matter most.
        field = fields.setdefault(rival.term, {"name": rival.term, "value": None, "rivals": []})
        field["rivals"].append(
            asdict(rival) | {"place": _place(sights, sight.page.url, rival.xpath)}
        )
    return {
        "id": record["_id"],
        "schema": record["schema"],
        "confidence": record["confidence"],
        "block": _place(sights[:1], sights[0].page.url, record["block"]),
        "fields": list(fields.values()),
        "attributes": record["attributes"],
    }


def _place(sights: Sequence[Sight], url: str | None, xpath: str) -> Json | None:
    for number, sight in enumerate(sights):
        if sight.page.url == url and (element := sight.number_of(xpath)) is not None:
            return {"page": number, "element": element}
    return None
