"""Any jumble of labels, values and tags is read, and evidence leads to its text."""

import random
from pathlib import Path

import extraction
from extraction.html.parsing import parse
from extraction.html.xml import to_lxml

EXAMPLES = sorted((Path(__file__).parents[4] / "examples" / "schemas").glob("*.toml"))
TAGS = "h1 h2 p div li ul dl dt dd table tr td th b i s span select option footer nav title address"
OPENINGS = [f"<{tag}>" for tag in TAGS.split()] + ["<br>", "<hr>", "<a href=/author/x>", "<input>"]
OPENINGS += [
    "<a href='mailto:a@b.example'>",
    "<span hidden>",
    "<p class=company>",
    "<a href=tel:1>",
]
WORDS = (
    "Ann Lee|Bo Kim|Author|by|at|Name|Title|E-mail|Phone|Address|Genre|Price|Posted|Height/Weight"
    "|Department|Website|Company|:|:|：|,|(|)| / | · | - |a@b.example|(617) 555-0142|12 Elm St"
    "|Salem, OR 97301|Drama|Thai|$5.00|3 May 2010|9780306406157|6-5|www.b.example|İß|王小明|…|job"
)
TEXTS = WORDS.split("|")
PAGES = 100


def jumble(rng):
    closings = [f"</{tag}>" for tag in (*TAGS.split(), "a")]
    pools = rng.choices([OPENINGS, closings, TEXTS, [" "]], [4, 1, 6, 2], k=rng.randint(0, 70))
    part = "".join(map(rng.choice, pools))
    return part + "".join(part.replace("Ann", name) for name in ("Al", "Jo")[: rng.randint(0, 2)])


def test_any_page_is_read_and_evidence_leads_to_its_text(schema):
    rng = random.Random(2011)
    schemas = [*map(extraction.load_schema, ["person", *EXAMPLES])]
    proofs = 0
    for _ in range(PAGES):
        html = jumble(rng)
        page = extraction.analyze(html, "http://site.example/page", explain=True)
        tree = to_lxml(parse(html))[0].getroottree()
        for one in (*schemas, schema(page.suggest_schema())):
            for record in page.records(one):
                for proof in record.evidence.values():
                    [element] = tree.xpath(proof.xpath)
                    source = iter(element.text_content() + element.get("href", ""))
                    assert all(letter in source for letter in proof.text.replace(" ", "")), html
                    proofs += 1
    assert proofs > PAGES / 2
