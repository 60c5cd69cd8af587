"""The cascade beside Chromium's computed styles, on saved pages with their own `<style>`."""

import gzip
import json
import shutil
from collections import Counter
from pathlib import Path

import click
from playwright.sync_api import Browser, Route, sync_playwright

from extraction.css.values import SCREEN_HEIGHT, SCREEN_WIDTH
from extraction.html.parsing import parse
from extraction.visual.building import lay_out

ADDRESS = "http://localhost/saved"
# Scripts are on, so that the page is parsed as for a reader, but this policy lets none run.
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
TRAITS = ("hidden", "block", "struck", "bold", "italic", "size", "color")
SIZE_TOLERANCE = 0.3
LOOKS = """xpaths => {
    for (const top of [document.documentElement, document.body]) {
        top.className = top.className.replace(/\\bno-?js\\b/g, "js");
    }
    for (const animation of document.getAnimations()) {
        try { animation.finish() } catch { animation.cancel() }
    }
    const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    const hex = color => {
        pen.clearRect(0, 0, 1, 1);
        pen.fillStyle = `rgb(from ${color} r g b / 1)`;
        pen.fillRect(0, 0, 1, 1);
        const channels = [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
        return "#" + channels.map(one => one.toString(16).padStart(2, "0")).join("");
    };
    const isStruck = element => {
        const style = getComputedStyle(element);
        if (style.textDecorationLine.includes("line-through")) return true;
        const isApart = /^inline-/.test(style.display) || style.float != "none"
            || /absolute|fixed/.test(style.position);
        return !isApart && !!element.parentElement && isStruck(element.parentElement);
    };
    const isClipped = element => {
        const style = getComputedStyle(element), box = element.getBoundingClientRect();
        if (element == document.body) return false;
        if (style.display != "contents" && style.display != "inline") {
            if (style.overflowY != "visible" && (box.height <= 1 || box.width <= 1)) return true;
            const isPlaced = /absolute|fixed/.test(style.position);
            if (isPlaced && /^rect\\([01]px/.test(style.clip)) return true;
            if (isPlaced && (box.right < 0 || box.bottom < 0)) return true;
            const isAside = box.right <= 0 || box.left >= innerWidth || box.top >= innerHeight;
            if (style.position == "fixed" && isAside) return true;
        }
        return isClipped(element.parentElement);
    };
    return xpaths.map(xpath => {
        const element = document.evaluate(xpath, document, null, 9).singleNodeValue;
        if (!element || !document.body.contains(element)) return null;
        const style = getComputedStyle(element);
        let box = element;
        while (getComputedStyle(box).display == "contents") box = box.parentElement;
        const isSeen = box.checkVisibility({visibilityProperty: true, opacityProperty: true})
            && parseFloat(style.fontSize) > 0 && parseFloat(style.textIndent) > -900;
        return {
            hidden: !isSeen || isClipped(element),
            block: !/^(inline|contents)/.test(style.display),
            struck: isStruck(element),
            bold: style.fontWeight >= 600,
            italic: style.fontStyle != "normal",
            size: parseFloat(style.fontSize) * 0.75,
            color: hex(style.color),
        };
    });
}"""


class _EmptySheets(dict[str, str]):
    """Neither side has the linked sheets. Held as blank, they call for no guesses."""

    def get(self, url: str, default: object = None) -> str:
        return " "

    def __bool__(self) -> bool:
        return True


def _compare(browser: Browser, html: bytes, encoding: str | None) -> list[tuple[str, bool, str]]:
    """For each element with text and each trait: whether both agree, and what they say."""
    document = parse(html, ADDRESS, encoding)
    layout = lay_out(document, _EmptySheets())
    elements = list(dict.fromkeys(run.element for run in layout.runs))

    def answer(route: Route) -> None:
        if route.request.url == ADDRESS and route.request.is_navigation_request():
            headers = {"Content-Type": "text/html;charset=utf-8", "Content-Security-Policy": POLICY}
            route.fulfill(body=document.source, headers=headers)
        else:
            route.abort("aborted")

    viewport = {"width": SCREEN_WIDTH, "height": SCREEN_HEIGHT}
    with browser.new_page(viewport=viewport, offline=True, service_workers="block") as page:
        page.route("**/*", answer)
        page.goto(ADDRESS, wait_until="domcontentloaded")
        looks = page.evaluate(LOOKS, [element.xpath for element in elements])
    verdicts = []
    for element, theirs in zip(elements, looks, strict=True):
        if theirs is None:
            continue
        style = layout.style(element)
        ours = style._asdict() | {"hidden": bool(style.hidden)}
        ours["block"] = not style.display.startswith(("inline", "contents"))
        # How hidden text would look matters to no reader.
        for trait in TRAITS[:1] if theirs["hidden"] else TRAITS:
            mine, other = ours[trait], theirs[trait]
            agree = abs(mine - other) <= SIZE_TOLERANCE if trait == "size" else mine == other
            verdicts.append((trait, agree, f"{mine}, not {other}, at {element.xpath}"))
    return verdicts


@click.command()
@click.option(
    "--corpus",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default="../shared/corpus/marked",
    show_default=True,
)
@click.option("--misses", is_flag=True, help="Show each page's first difference in each trait.")
def main(corpus: Path, misses: bool) -> None:
    """Compare the first page of each site. No script of a page runs, and no request is sent."""
    cases = [json.loads(line) for line in (corpus / "cases.jsonl").read_text("utf-8").splitlines()]
    firsts = {case["site"]: case for case in reversed(cases)}
    compared: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        for case in firsts.values():
            html = gzip.decompress((corpus / case["page"]).read_bytes())
            verdicts = _compare(browser, html, case.get("encoding"))
            compared.update(trait for trait, _, _ in verdicts)
            agreed.update(trait for trait, agree, _ in verdicts if agree)
            for trait in TRAITS if misses else ():
                if notes := [note for one, agree, note in verdicts if one == trait and not agree]:
                    click.echo(f"{case['id']} {trait} x{len(notes)}: {notes[0]}")
    click.echo(f"{len(firsts)} pages")
    for trait in TRAITS:
        click.echo(
            f"{trait:8} {agreed[trait] / compared[trait]:7.2%} of {compared[trait]} elements"
        )


if __name__ == "__main__":
    main()
