"""Schema files, well and badly written."""

import codecs
import pickle

import pytest

from extraction import SchemaError, load_schema

BOOK = """name = "book"
[terms.title]
title = true
[terms.isbn]
pattern = '''(?x) 97[89]
    \\d{10}'''
identity = true
synonyms = { en = ["ISBN"], de = ["Bestellnummer für Bücher"] }
"""


@pytest.fixture
def write(tmp_path):
    def to_file(content, name="mine.toml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return to_file


def test_a_schema_knows_its_title_and_identity_and_survives_pickling(write):
    schema = load_schema(write(BOOK))
    assert schema.term_for("isbn:").type == "pattern"
    copy = pickle.loads(pickle.dumps(schema))
    assert copy == schema
    assert (copy.name, copy.title.name, copy.identity[0].name) == ("book", "title", "isbn")


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + BOOK.encode(),
        BOOK.replace("\n", "\r\n").encode(),
        BOOK.replace("\n", "\r\n").encode("utf-16"),
        f"# A comment changes nothing.\n{BOOK}".encode(),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(write, saved):
    assert load_schema(write(saved, "other.toml")) == load_schema(write(BOOK))


def test_a_changed_file_is_read_again_and_has_another_fingerprint(write):
    before = load_schema(write(BOOK))
    after = load_schema(write(BOOK + "[terms.pages]"))
    assert "pages" in after.terms
    assert before.fingerprint != after.fingerprint


def test_extending_adds_to_lists_and_replaces_other_keys(write):
    write('extends = "product"\nterms.price.synonyms = ["damage"]', "base.toml")
    schema = load_schema(write('extends = "base.toml"\nterms.price.required = true'))
    price = schema.terms["price"]
    assert (schema.base, schema.name, price.type, price.required) == (
        "product",
        "mine",
        "money",
        True,
    )
    assert schema.term_for("Damage") is schema.term_for("Preis") is price
    assert load_schema("product").term_for("Damage") is None


@pytest.mark.parametrize("key", ['type = "text"', "repeated = true"])
def test_a_product_s_price_stays_one_sum(write, key):
    price = load_schema(write(f'extends = "product"\nterms.price.{key}')).terms["price"]
    assert (price.type, price.repeated) == ("money", False)


def test_the_paths_of_a_type_include_nested_terms():
    assert {("price",), ("variants", "price")} <= set(load_schema("product").paths_of("money"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[terms.a]\ntype = 'mony'", "terms.a.type: unknown type 'mony'; did you mean 'money'?"),
        ("[terms.a]\nsynonym = ['b']", "terms.a.synonym: unknown key; did you mean 'synonyms'?"),
        ("[term.a]", "term: unknown key; did you mean 'terms'?"),
        ("[terms.a]\nrequired = 'yes'", "terms.a.required: must be true or false, not 'yes'"),
        ("terms.a = 'text'", "terms.a: must be a table"),
        ("terms.a.synonyms = [1]", "terms.a.synonyms: must be a list of words"),
        ("terms.a.synonyms.english = ['b']", "terms.a.synonyms.english: not a language code"),
        ("terms.a.pattern = '(['", "terms.a.pattern: not a usable regular expression"),
        ("terms.a.pattern = '((a{999}){999}){999}'", "repeats more than 10,000 times"),
        ("terms.a.type = 'pattern'", "terms.a.pattern: missing"),
        ("terms.a.type = 'choice'", "terms.a.choices: the type 'choice' needs them"),
        ("terms.a.title = true\nterms.b.title = true", "terms.b.title: 'a' is the title already"),
        ('[terms."$a.b"]', "a term's name must be letters"),
        ("", "terms: missing"),
        ("[terms.a", "not valid TOML"),
        ('terms.a.pattern = "\\d"', "write patterns in 'single quotes'"),
        ("terms.a.type = “date”", "in `terms.a.type = “date”`; use straight quotes"),
        ("terms.a.type =\u00a0'date'", "use plain spaces"),
        ("terms.a.title = True", "write true and false in lower case"),
        ("extends = 'prodcut'", "extends: unknown schema"),
        ("extends = 'prodcut'", "did you mean 'product'?"),
        ("extends = 'mine.toml'", "extend each other in a circle"),
        (
            "[terms.mail]\n[query]\ncapture = 'email'",
            "query.capture: unknown term 'email'; did you",
        ),
        ("[terms.a]\n[query]\nmskip = -1", "query.mskip: must be 0 or more"),
        ("[terms.a]\n[[query.children]]\ndiff = 1", "query.children[1].diff: unknown key"),
        ("[terms.price]\n[overrides.x]\nprize.css = 'b'", "unknown term; did you mean 'price'?"),
        ("[terms.a]\n[overrides.x]\na.css = 'b >'", "overrides.x.a.css: not a usable selector"),
        (
            "[terms.a]\n[overrides.x]\na.xpath = '//b['",
            "overrides.x.a.xpath: not a usable selector",
        ),
        ("[terms.a]\n[overrides.x]\na = {}", "needs either 'css' or 'xpath'"),
        ("terms.a.synonyms = ['Größe']".encode("latin-1"), "line 1 is not UTF-8"),
    ],
)
def test_a_bad_schema_is_refused_with_its_file_key_and_cause(write, text, message):
    path = write(text)
    with pytest.raises(SchemaError) as refusal:
        load_schema(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert message in str(refusal.value)


def test_an_unknown_schema_names_the_nearest(write, tmp_path):
    write(BOOK, "books.toml")
    for wrong, nearest in (("persons", "person"), (tmp_path / "book.toml", "books.toml")):
        with pytest.raises(SchemaError, match=f"did you mean '{nearest}'"):
            load_schema(wrong)
    with pytest.raises(SchemaError, match="cannot read the schema"):
        load_schema(tmp_path)
