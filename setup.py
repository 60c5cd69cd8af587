"""For `scrapyd-deploy`, which builds its egg through this file. pyproject.toml says the rest."""

from setuptools import setup

setup()
