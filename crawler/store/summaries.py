"""Pages' summaries as they are kept. What a site's template repeats is stored once a harvest.

A harvest's first summary is kept apart as its template, and is the dictionary with which all are
compressed. So a page's menus, slots and XPaths shrink to references, however long they are.
"""

import sys
from functools import lru_cache

from crawler.store.backends.base import Backend
from crawler.store.layout import TEMPLATES
from crawler.store.models import Harvest
from extraction.version import build

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TEMPLATES_HELD = 8


class Summaries:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._template = lru_cache(TEMPLATES_HELD)(self._load_template)

    def pack(self, harvest: Harvest, summary: bytes) -> bytes:
        if not summary:
            return b""
        try:
            template = self._template(harvest.id)
        except KeyError:
            # Of workers that do this at once, all go on with the first one's.
            row = {"_id": harvest.id, "site": harvest.job.site, "content": zstd.compress(summary)}
            self._backend.add(TEMPLATES, [row])
            template = self._template(harvest.id)
        return _signature() + zstd.compress(summary, zstd_dict=template.as_digested_dict)

    def unpack(self, harvest: str, packed: bytes | None) -> bytes:
        """Empty for another build's, which has another shape, and for one that is being pruned."""
        if not (packed and packed.startswith(_signature())):
            return b""
        try:
            template = self._template(harvest)
        except KeyError:
            return b""
        return zstd.decompress(packed.removeprefix(_signature()), template)

    def _load_template(self, harvest: str) -> zstd.ZstdDict:
        content = self._backend.get(TEMPLATES, [harvest])[harvest]["content"]
        # A dictionary may not be shorter than this.
        return zstd.ZstdDict(zstd.decompress(content).ljust(8), is_raw=True)


def _signature() -> bytes:
    return f"{build()}\n".encode()
