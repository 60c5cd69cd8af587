"""The templates of all pages. Whatever they are given is escaped."""

from jinja2 import Environment, PackageLoader

TEMPLATES = Environment(loader=PackageLoader("crawler.web", "."), autoescape=True)
