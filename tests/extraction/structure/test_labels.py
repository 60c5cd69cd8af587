"""The labels within one line, as the tree has them."""

import html
import random

import pytest

import extraction

KNOWN = ["price", "material", "place of origin", "品名", "产地", "规格", "марка"]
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
    "Name: H62 Material: brass": {"Name": "H62", "Material": "brass"},
    "Phone: 345 E-mail: aq@uni.example": {"Phone": "345", "E-mail": "aq@uni.example"},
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
    "Марка: Ст3 цена 52000 руб.": {"Марка": "Ст3", "цена": "52000 руб."},
    "No labels here": {},
}
# Marks, letters whose folded form has another length, and what else a split might trip on.
ATOMS = [*KNOWN, *":：;,，|。()_-/ ", "://", "12", "1,5", "$", "Abc", "钢", "가", "İ", "ﬁ", "㎡"]


def tree(text):
    return extraction.analyze(f"<h1>Offer</h1><p>{html.escape(text)}</p>").tree


def pairs(text):
    labels = (node for _, node in tree(text).walk() if node.label and node.children)
    return [(node.label, node.children[0].text) for node in labels]


@pytest.mark.parametrize("text", EXAMPLES)
def test_each_label_rules_its_value(text):
    assert dict(pairs(text)) == EXAMPLES[text]


def test_any_text_is_split_into_stretches_of_itself():
    chance = random.Random(4)
    for _ in range(500):
        text = " ".join("".join(chance.choices(ATOMS, k=chance.randrange(25))).split())
        place = 0
        for node in tree(text).beneath():
            assert node.text in text[place:], text
            place = text.index(node.text, place) + len(node.text)


def test_known_labels_and_plain_values_come_back():
    chance = random.Random(7)
    values = ["oak", "12 mm", "Q235B", "3,860", "唐山", "hot rolled coil"]
    for _ in range(200):
        given = [(label, chance.choice(values)) for label in chance.sample(KNOWN, 4)]
        colon, gap = chance.choice([":", ": ", "：", " : "]), chance.choice(["; ", ", ", " | "])
        text = gap.join(colon.join(pair) for pair in given)
        assert pairs(text) == given, text
