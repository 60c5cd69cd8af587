"""What a page is about: its title, and whether that is one thing on offer."""

from extraction.blocks.subject.finding import find_subject
from extraction.blocks.subject.model import Subject

__all__ = ["Subject", "find_subject"]
