"""Rendering script-built pages in Chromium. Playwright is imported only when a renderer is made."""

from crawler.browser.launching import require_browser
from crawler.browser.renderer import Outcome, Renderer

__all__ = ["Outcome", "Renderer", "require_browser"]
