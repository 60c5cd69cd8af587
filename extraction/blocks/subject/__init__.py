"""What a page is about: its title, and whether that is one thing on offer.

Begin with `model` and `finding`, which runs the steps: `buttons`, `title` (helped by the page's
`names`), `claims` for the markup, `pricing` and `strength`. `surroundings` measures distances, and
`cards` keeps other products out.
"""

from extraction.blocks.subject.finding import find_subject
from extraction.blocks.subject.model import Subject

__all__ = ["Subject", "find_subject"]
