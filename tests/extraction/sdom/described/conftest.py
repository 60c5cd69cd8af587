import pytest

import extraction


@pytest.fixture
def schema(tmp_path):
    """Loads a schema from the text of its file."""

    def load(text):
        path = tmp_path / "things.toml"
        path.write_text(text, encoding="utf-8")
        return extraction.load_schema(path)

    return load
