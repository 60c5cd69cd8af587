"""SQLite views with a typed column a term. In JSON money is text, and compares as text."""

from extraction.schemas import Schema

CASTS = {"money": "REAL", "number": "REAL", "integer": "INTEGER", "boolean": "INTEGER"}
LEADING = ("_id", "site", "status")
TRAILING = ("url", "first_seen", "last_seen", "confidence", "attributes")


def view_of(schema: Schema) -> tuple[str, str]:
    """The view's name, quoted, and its query."""
    terms = []
    for name, term in schema.terms.items():
        value = f"""json_extract(fields, {_quoted(f'$."{name}"', "'")})"""
        cast = "TEXT" if term.repeated else CASTS.get(term.type, "TEXT")
        if name.lower() not in (*LEADING, *TRAILING):
            terms.append(f"CAST({value} AS {cast}) AS {_quoted(name)}")
    columns = ", ".join([*LEADING, *terms, *TRAILING])
    view = "products" if schema.name == "product" else f"{schema.name}_records"
    wanted = _quoted(schema.name, "'")
    return _quoted(view), f"SELECT {columns} FROM records WHERE schema = {wanted}"


def _quoted(text: str, mark: str = '"') -> str:
    return mark + text.replace(mark, mark * 2) + mark
