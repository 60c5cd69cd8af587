import pytest


@pytest.fixture(autouse=True)
def _needs_browser(chromium):
    """Every test here runs a real Chromium."""
