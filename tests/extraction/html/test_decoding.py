import pytest

from extraction.html.decoding import decode

GERMAN = "Größe: 12 € für Bäcker"
RUSSIAN = "Электрический чайник из нержавеющей стали, цена с доставкой по городу"
CHINESE = "不锈钢保温壶，容量两升，价格一百二十八元，全国包邮，欢迎选购我们的产品"
JAPANESE = "職人がひとつずつ仕上げた、お茶の時間にちょうどよい大きさの急須です。"


@pytest.mark.parametrize(
    ("head", "text", "codec", "header"),
    [
        ("<meta charset=koi8-r>", GERMAN, "utf-8-sig", "shift_jis"),
        ("<meta charset=utf-8>", GERMAN, "utf-16", "utf-8"),
        ("<meta charset=koi8-r>", RUSSIAN, "cp1251", "windows-1251"),
        ("<meta charset=koi8-r>", RUSSIAN, "koi8-r", "no-such-charset"),
        ("<!-- <meta charset=koi8-r> --><META CHARSET='cp1251'>", RUSSIAN, "cp1251", None),
        ("<p>" + " " * 3000 + "<meta charset=koi8-r>", RUSSIAN, "koi8-r", None),
        ('<?xml version="1.0" encoding="koi8-r"?>', RUSSIAN, "koi8-r", None),
        ("<meta charset=iso-8859-1>", GERMAN, "cp1252", None),
        ("<meta charset=gb2312>", "喆鑫", "gbk", None),
        ("<meta charset=shift_jis>", "①㈱", "cp932", None),
        ("<meta charset=iso-2022-jp>", JAPANESE, "iso-2022-jp", None),
        ("<meta charset=iso-8859-1>", GERMAN, "utf-8", None),
        ("", GERMAN, "cp1252", None),
        ("", RUSSIAN, "cp1251", None),
        ("", CHINESE, "gbk", None),
        ("", JAPANESE, "shift_jis", None),
        ("<html lang=cs>", "Příliš žluťoučký kůň úpěl ďábelské ódy", "cp1250", None),
    ],
)
def test_decodes(head, text, codec, header):
    page = f"{head}<p>{text}</p>"
    assert decode(page.encode(codec), header) == page


def test_one_bad_byte_costs_one_character():
    page = "<meta charset=utf-8>" + RUSSIAN
    assert decode(page.encode() + b"\xff") == page + "\ufffd"


@pytest.mark.parametrize(
    ("label", "data", "text"),
    [
        ("euc-jp", b"\xad\xa1\xb5\xde\xbf\xdc", "①急須"),
        ("gbk", b"\x8012", "€12"),
        ("big5", b"\xa3\xe112", "€12"),
    ],
)
def test_a_label_means_what_the_standard_says(label, data, text):
    assert decode(data, label) == text
    assert decode(f"<meta charset={label}>".encode() + data).endswith(text)
