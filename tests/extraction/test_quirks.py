import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from extraction import extract
from extraction.html.decoding import decode


def cases_in(name):
    folder = Path(__file__).parent / name
    cases = map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines())
    return [case | {"page": folder / case["page"]} for case in cases]


CASES = cases_in("quirks") + cases_in("reports")


def comparable(name, value):
    return Decimal(value) if name.endswith("price") else str(value)


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_quirk(case):
    records = extract(case["page"].read_bytes(), case["url"], case["schema"])
    assert len(records) == len(case["records"])
    for record, label in zip(records, case["records"], strict=True):
        shown = {pair.name: pair.value for pair in record.attributes}
        assert label.get("attributes", {}).items() <= shown.items()
        for name in label.keys() - {"attributes"}:
            accepted = [comparable(name, value) for value in label[name]]
            if accepted:
                assert comparable(name, record.fields[name]) in accepted
            else:
                assert name not in record.fields


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_page_saved_another_way_gives_the_same_records(case, codec):
    original = case["page"].read_bytes()
    shouted = re.sub(r"</?\w+", lambda tag: tag[0].upper(), decode(original))
    saved = shouted.replace("\n", "\r\n").encode(codec)
    assert extract(saved, case["url"], case["schema"]) == extract(
        original, case["url"], case["schema"]
    )
