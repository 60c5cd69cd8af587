"""A harvest with no network and no store, in which a test decides the order of arrival."""

import random
from collections import Counter
from collections.abc import Mapping
from urllib.parse import urljoin

from crawler.frontier import Frontier, SiteIndex
from crawler.store.models import QueuedLink, StoredPage
from demo.server import NOT_FOUND, Reply, Request
from extraction.css.sheets import missing_stylesheets
from extraction.discovery.scope import Scope
from extraction.html.parsing import parse
from extraction.schemas import load_schema
from extraction.summary import encode, summarise
from extraction.values.context import Options

ORIGIN = "http://shop.test"
MOST_REQUESTS = 400


class Walk:
    """`site` is a function as for `Server`, or a dict of pages. A seed shuffles the queue."""

    def __init__(
        self, site, start="/", *, schema="product", scope="document", seed=None, workers=1
    ):
        self.site = site
        self.schema = load_schema(schema)
        self.pages = {}
        self.traps = Counter()
        self.targets = []
        self._sheets = {}
        self._walk(ORIGIN + start, scope, seed, workers)
        ordered = [self.pages[url] for url in sorted(self.pages)]
        self.index = SiteIndex(lambda: ordered, self.pages.get, self.scope.start_url)
        self.placements = self.index.arrange(self.scope)
        self.joined = list(self.index.records(self.placements, self.schema))
        self.records = [record.to_dict() for record in self.joined]

    def record(self, name):
        (found,) = (one for one in self.joined if name in one.fields.values())
        return found

    def _walk(self, start, mode, seed, workers):
        summary = self._fetch(start)
        self.scope = Scope(start, summary.navigation, mode)
        frontiers = [Frontier(self.scope) for _ in range(workers)]
        visits = [frontier.visit(start, summary) for frontier in frontiers]
        chance, queue, seen = random.Random(seed), [], {frontiers[0].key(start)}

        def offer(frontier, wants):
            for want in wants:
                if frontier.key(want.url) not in seen:
                    seen.add(frontier.key(want.url))
                    queue.append(want)
            queue.sort(key=lambda want: -want.priority if seed is None else chance.random())

        self.traps += visits[0].traps
        offer(frontiers[0], visits[0].wants)
        while queue:
            assert len(self.targets) < MOST_REQUESTS, self.targets[-20:]
            url, frontier = queue.pop(0).url, chance.choice(frontiers)
            if frontier.still_wanted(url):
                continue
            if summary := self._fetch(url):
                visit = frontier.visit(url, summary)
                self.traps += visit.traps
                offer(frontier, visit.wants)
            elif alias_of := self.pages[url].alias_of:
                offer(frontier, [QueuedLink(alias_of, 100)])

    def _fetch(self, url):
        self.targets.append(url.removeprefix(ORIGIN))
        reply = self._answer(url)
        if location := reply.headers.get("Location"):
            self.pages[url] = StoredPage(url=url, state="alias", alias_of=urljoin(url, location))
            return None
        if reply.status != 200:
            self.pages[url] = StoredPage(url=url, state="dead" if reply.status == 404 else "lost")
            return None
        document = parse(reply.body, url)
        while missing := missing_stylesheets(document, self._sheets):
            self._sheets |= {sheet: self._answer(sheet).body for sheet in missing}
        summary = summarise(document, self._sheets, [self.schema], Options())
        self.pages[url] = StoredPage(url=url, summary=encode(summary))
        return summary

    def _answer(self, url):
        request = Request(url.removeprefix(ORIGIN))
        if not isinstance(self.site, Mapping):
            return self.site(request)
        page = self.site.get(request.target, self.site.get(request.path, NOT_FOUND))
        return page if isinstance(page, Reply) else Reply(page)
