"""The manual's examples run, its links lead somewhere, and it names the whole public surface."""

import doctest
import re
from pathlib import Path

import pytest

import extraction
import logicaldoc
from crawler.cli import COMMANDS
from tests.support.server import serve
from tests.support.shop import Shop

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SESSION = re.compile(r"^```py(?:thon|con)\n(>>> .*?)^```", re.M | re.S)
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)")


def sessions(page):
    return "\n".join(SESSION.findall(page.read_text("utf-8")))


def name_of(page):
    return page.name


@pytest.fixture
def shop():
    with serve(Shop(3, trade=False)) as server:
        yield server


@pytest.mark.parametrize("page", [page for page in PAGES if sessions(page)], ids=name_of)
def test_the_examples_give_what_they_show(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    server = request.getfixturevalue("shop") if "(shop" in sessions(page) else None
    given = {"shop": server.url} if server else {}
    examples = doctest.DocTestParser().get_doctest(sessions(page), given, page.name, str(page), 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.DocTestRunner(optionflags=flags).run(examples).failed == 0


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_public_surface_is_documented():
    library = (ROOT / "docs" / "library.md").read_text("utf-8")
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    public = [*extraction.__all__, *logicaldoc.__all__]
    assert [name for name in public if f"`{name}" not in library] == []
    assert all(hasattr(extraction, name) for name in extraction.__all__)
    assert [name for name in COMMANDS if f"logicaldoc {name}" not in manual] == []
