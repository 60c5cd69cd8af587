"""Reading a whole site: its pages are joined into a subtree for each thing, and each is read.

`templates` groups the pages, and `kinds`, `votes`, `conventions`, `taxes` and `corrections` give
the site its say on each (`pages`). `things`, `likeness`, `tiles` and `subpages` find what belongs
together, `joining` makes a `subtree` of it, and `reader` reads those, with `categories`,
`variants`, `checks` and `missed`. `teaching` makes a lesson of a correction, and `trees` joins a
document's whole tree.
"""

from extraction.site.reader import SiteReader, Tally, are_independent
from extraction.site.subtree import Subtree

__all__ = ["SiteReader", "Subtree", "Tally", "are_independent"]
