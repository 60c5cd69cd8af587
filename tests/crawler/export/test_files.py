"""Files that are not what a command hopes for, to read or to write."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from crawler.cli import main
from crawler.export.files import replacing
from tests.support.commands import logicaldoc


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(command, content, *words, env=None):
        (tmp_path / "page.html").write_bytes(content)
        words = [command, "page.html", *words]
        return CliRunner().invoke(main, words, env=env, catch_exceptions=False)

    return invoke


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        (b" ", 1, "it is empty"),
        (b"PK\3\4\0\0", 1, "it is binary data"),
        (b"<div id=root></div><script src=app.js></script>", 0, "it is an empty shell"),
    ],
)
def test_what_is_no_page_is_named(run, content, status, said):
    result = run("extract", content)
    assert (result.exit_code, result.stdout) == (status, "")
    assert f"page.html: {said}" in result.stderr


@pytest.mark.parametrize(("limit", "status"), [("3000", 0), ("", 1), ("deep", 2)])
def test_the_environment_sets_the_limits(run, limit, status):
    result = run("extract", b"<div>" * 2100 + b"Deep", env={"LIMIT_NESTING": limit})
    assert (result.exit_code, "LIMIT_NESTING" in result.stderr) == (status, bool(status))


def test_a_page_is_not_overwritten_by_its_inspection(run, tmp_path):
    assert run("inspect", b"<p>Kettle", "-o", "./page.html").exit_code == 2
    assert (tmp_path / "page.html").read_bytes() == b"<p>Kettle"


def test_text_that_the_terminal_cannot_show_is_escaped(tmp_path):
    (tmp_path / "page.html").write_text("<meta charset=utf-8><h1>水壶</h1>", "utf-8")
    result = logicaldoc("tree", tmp_path / "page.html", env={"PYTHONIOENCODING": "ascii"})
    assert (result.status, "\\u6c34" in result.stdout) == (0, True)


def test_a_file_that_another_holds_open_is_written_in_place(tmp_path):
    with (tmp_path / "out").open("w+b") as held:
        with replacing(Path(f"/dev/fd/{held.fileno()}")) as file:
            file.write(b"records")
        assert held.read() == b"records"
