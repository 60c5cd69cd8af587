import random

import pytest

from tests.support.browsing import Browsed, goods, link, listed, page, product

ENGLISH = {
    "filler": "The {} is often seen with a {} when we look at the {} more closely. ",
    "template": "Printed by the Village Press, all rights reserved, write to our editors.",
    "bees": "bee hive honey colony keeper apiary",
    "bee chapters": [
        "queen egg larva brood mating cell royal jelly",
        "smoker veil glove brush knife suit lever fuel",
        "mite virus mould moth treatment acid symptom illness",
        "winter cluster syrup frost insulation fondant spring cold",
    ],
    "boats": "boat sail wind hull crew harbour",
    "boat chapters": [
        "knot rope bowline hitch splice cleat coil line",
        "chart compass bearing buoy tide course beacon depth",
        "storm reef anchor wave gale rescue flare lifejacket",
    ],
}
CHINESE = {
    "filler": "我们可以看到{}和{}都与{}有关。",
    "template": "本站由乡村出版社制作，版权所有，欢迎来信。",
    "bees": "蜜蜂 蜂箱 蜂蜜 蜂群 养蜂人 蜂场",
    "bee chapters": [
        "王台 产卵 幼虫 交尾 王浆 孵化 羽化 培育",
        "喷烟器 面网 手套 刮刀 工作服 毛刷 燃料 工具",
        "螨虫 病毒 霉菌 药物 症状 防治 消毒 感染",
        "越冬 保温 糖浆 霜冻 饲料 早春 寒冷 结团",
    ],
    "boats": "帆船 风向 船体 水手 港口 航行",
    "boat chapters": [
        "绳结 缆绳 系泊 盘绳 索具 打结 滑轮 绞盘",
        "海图 罗盘 方位 浮标 潮汐 灯塔 水深 定位",
        "风暴 缩帆 抛锚 巨浪 救援 信号弹 救生衣 避险",
    ],
}


class Library:
    """Pages with flat addresses and one template, so that words are the only sign."""

    def __init__(self, language, seed):
        self.language, self.chance, self.site = language, random.Random(seed), {}

    def write(self, href, words, more=""):
        words = words.split()
        sentences = (
            self.language["filler"].format(*self.chance.sample(words, 3)) for _ in range(12)
        )
        title = " ".join(self.chance.sample(words, 2))
        footer = f"<div>{self.language['template']}</div>"
        self.site[href] = page(title, f"<p>{''.join(sentences)}</p>{more}", after=footer)
        return href, title

    def book(self, index, subject, sections, aside=lambda number: ""):
        """`aside` adds to the index (0) or to a chapter (1 and on)."""
        common, chapters = self.language[f"{subject}s"], []
        for number, own in enumerate(self.language[f"{subject} chapters"], 1):
            words = f"{common} {own}"
            parts = [self.write(self.new_address(), words) for _ in range(sections)]
            chapters.append(self.write(self.new_address(), words, listed(*parts) + aside(number)))
        return self.write(index, common, listed(*chapters) + aside(0))

    def new_address(self):
        return f"/{self.chance.getrandbits(40):x}.html"


@pytest.fixture(params=[(ENGLISH, 1), (ENGLISH, 2), (CHINESE, 1), (CHINESE, 2)])
def library(request):
    return Library(*request.param)


@pytest.mark.parametrize("sections", [0, 3])
@pytest.mark.parametrize("place", [0, 2])
def test_a_guide_on_another_subject_is_another_document(library, sections, place):
    guide = link(*library.book("/g.html", "boat", sections))
    of_guide = set(library.site)
    library.book(
        "/", "bee", sections, lambda number: f"<p>See {guide} too.</p>" * (number == place)
    )
    wanted = {path: "/g.html" if path in of_guide else "/" for path in library.site}
    assert Browsed(library.site).documents == wanted


def test_chapters_that_merely_differ_are_one_document(library):
    library.book("/", "bee", sections=4)
    assert Browsed(library.site).documents == dict.fromkeys(library.site, "/")


def test_an_entry_is_never_parted_from_its_pages(library):
    library.book("/", "bee", 2, lambda number: goods("/p/a", "/p/b") * (number == 1))
    for href in ("/p/a", "/p/b"):
        parts = [library.write(f"{href}/{n}", library.language["boats"]) for n in range(4)]
        library.site[href] = product(href, listed(*parts))
    assert Browsed(library.site).documents == dict.fromkeys(library.site, "/")


@pytest.mark.parametrize(("parts", "is_shelf"), [(3, False), (26, True)])
def test_directories_hold_chapters_when_small_and_books_when_large(parts, is_shelf):
    library, books = Library(ENGLISH, 3), []
    for number, own in enumerate(ENGLISH["bee chapters"]):
        words = f"{ENGLISH['bees']} {own}"
        pages = [library.write(f"/b{number}/s{part}.html", words) for part in range(parts)]
        books.append(library.write(f"/b{number}/", words, listed(*pages)))
    library.write("/", ENGLISH["bees"], listed(*books))
    wanted = {path: path[:4] if is_shelf else "/" for path in library.site}
    assert Browsed(library.site).documents == wanted


def test_books_in_one_directory_are_told_apart_by_their_reading_orders():
    library, books = Library(ENGLISH, 3), []
    for number, own in enumerate(ENGLISH["bee chapters"]):
        words, pages = f"{ENGLISH['bees']} {own}", []
        for part in "dcba":
            onward = "".join(link(href, "Next") for href, _ in pages[:1])
            contents = listed(*pages) if part == "a" else ""
            pages.insert(0, library.write(f"/{number}{part}.html", words, contents + onward))
        books.append(pages[0])
    library.write("/", ENGLISH["bees"], listed(*books))
    wanted = {path: "/" if path == "/" else f"{path[:2]}a.html" for path in library.site}
    assert Browsed(library.site).documents == wanted


@pytest.mark.parametrize(("shelf", "sections"), [("/", 0), ("/", 3), ("/shelf.html", 3)])
def test_books_on_a_shelf_are_told_apart_by_their_subjects(library, sections, shelf):
    wanted, books = {}, []
    for subject in ("bee", "boat"):
        books.append(library.book(f"/{subject}.html", subject, sections))
        wanted = dict.fromkeys(library.site, f"/{subject}.html") | wanted
    library.site["/"] = page("Village Press", listed((shelf, "Our books")))
    library.site[shelf] = page("Our books", listed(*books))
    assert Browsed(library.site).documents == dict.fromkeys(library.site, "/") | wanted
