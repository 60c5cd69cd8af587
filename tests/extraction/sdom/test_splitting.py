"""The language module."""

import random

import pytest

from extraction.sdom.splitting import split_labelled
from extraction.vocabulary import Phrases

BARE = ["price", "tax-inclusive price", "含税价", "цена"]
KNOWN = [*BARE, "name", "material", "place of origin", "品名", "名称", "产地", "规格", "марка"]
EXAMPLES = {
    "Name: Copper tube 22*1": {"Name": "Copper tube 22*1"},
    "Lot 7741 coiled, material: TP2 Tax-inclusive price 61500 RMB": {
        "material": "TP2",
        "Tax-inclusive price": "61500 RMB",
    },
    "Name: Brass rod Place of origin: Ningbo": {"Name": "Brass rod", "Place of origin": "Ningbo"},
    "Name: Brass rod Wall thickness: 2 mm": {"Name": "Brass rod", "Wall thickness": "2 mm"},
    "Name: rod; delivery time: 3 days": {"Name": "rod", "delivery time": "3 days"},
    "Name: rod Price (EUR/t): 1,250.50": {"Name": "rod", "Price (EUR/t)": "1,250.50"},
    "Material: __ Name: -- Price: n/a": {"Material": "", "Name": "", "Price": ""},
    "Material: Name: rod": {"Material": "", "Name": "rod"},
    "Name: H62 Material: brass": {"Name": "H62", "Material": "brass"},
    "Opens: 10:30 at https://example.com/a": {"Opens": "10:30 at https://example.com/a"},
    "Name: Model car 1:18 Price:25": {"Name": "Model car 1:18", "Price": "25"},
    "Remark: price 10 lower for members": {"Remark": "price 10 lower for members"},
    "名称：晨光 C200 数码变焦：4倍 含税价1580元": {
        "名称": "晨光 C200",
        "数码变焦": "4倍",
        "含税价": "1580元",
    },
    "品名：螺纹钢产地：唐山规格：Φ18": {"品名": "螺纹钢", "产地": "唐山", "规格": "Φ18"},
    "品名：相机 镜头规格：35mm": {"品名": "相机", "镜头规格": "35mm"},
    "品 名：螺纹钢，产地：＿＿": {"品 名": "螺纹钢", "产地": ""},
    "Марка: Ст3 цена 52000 руб.": {"Марка": "Ст3", "цена": "52000 руб."},
    "No labels here": {},
    "": {},
}
# Marks, letters whose folded form has another length, and what else a split might trip on.
ATOMS = [
    *KNOWN,
    *":：;,，|。()_-/ \n\t",
    "  ",
    "://",
    "12",
    "1,5",
    "$",
    "Abc",
    "钢",
    "가",
    "İ",
    "ﬁ",
    "㎡",
    "\u0301",
]


def split(text):
    return split_labelled(text, Phrases(KNOWN), Phrases(BARE))


@pytest.mark.parametrize("text", EXAMPLES)
def test_examples(text):
    assert {part.label: part.value for part in split(text)} == EXAMPLES[text]


def check_any_text(text, known, bare):
    """Parts are stretches of the text, in order and apart."""
    place = 0
    for part in split_labelled(text, known, bare):
        assert part.label, text
        assert place <= part.label_start < part.start <= part.end <= len(text), text
        assert text[part.label_start :].lstrip().startswith(part.label), text
        assert text[part.start : part.end] == part.value, text
        place = part.end


def test_any_text_is_split_into_stretches_of_itself():
    chance, known, bare = random.Random(4), Phrases(KNOWN), Phrases(BARE)
    for _ in range(5000):
        check_any_text("".join(chance.choices(ATOMS, k=chance.randrange(25))), known, bare)


def test_known_labels_and_plain_values_come_back():
    chance = random.Random(7)
    values = ["oak", "12 mm", "Q235B", "3,860", "唐山", "hot rolled coil"]
    for _ in range(500):
        pairs = [(label, chance.choice(values)) for label in chance.sample(KNOWN, 4)]
        colon, gap = (
            chance.choice([":", ": ", "：", " : "]),
            chance.choice([" ", "; ", ", ", " | "]),
        )
        text = gap.join(colon.join(pair) for pair in pairs)
        assert [(part.label, part.value) for part in split(text)] == pairs, text
