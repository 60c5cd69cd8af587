// The site: its hierarchy, its logical documents, and the pages that could not be read.

const BRANCHES_AT_ONCE = 40;

function showHierarchy(documents) {
  const pages = list("pages").map(([url, parent, title, kind, relation]) => ({ url, parent, title, kind, relation }));
  const children = childrenByParent(pages);
  const indexes = new Set(documents.map(([url]) => url));

  function branch(page) {
    const below = children.get(page.url) ?? [];
    const label = [
      link(page.url, page.title || page.url),
      indexes.has(page.url) && make("span.chip.document", "document"),
      make("span.faint", [page.kind !== "other" && page.kind, below.length && `${figure(below.length)} below`].filter(Boolean).join(" · ")),
    ];
    if (!below.length) return make("li", make("div", ...label));
    const items = make("ul");
    const details = make("details", make("summary", ...label), items);
    details.ontoggle = () => items.children.length || grow(items, below, 0);
    details.open = page.parent === null;
    return make("li", details);
  }

  function grow(items, below, from) {
    if (from === 0) below.sort((a, b) => collator.compare(a.url, b.url));
    const to = from + BRANCHES_AT_ONCE;
    items.append(...below.slice(from, to).map(branch));
    if (to >= below.length) return;
    const more = make("li", button("", `${figure(below.length - to)} more`, () => {
      more.remove();
      grow(items, below, to);
    }));
    items.append(more);
  }

  const tree = make("ul");
  grow(tree, children.get(null) ?? [], 0);
  find("#hierarchy").append(pages.length ? make("div.tree", tree) : make("footer", "No pages."));
}

/** The later pages of a listing stand side by side under its first, not each under the last. */
function childrenByParent(pages) {
  const continued = new Map(pages.filter((page) => page.relation === "next").map((page) => [page.url, page.parent]));
  function firstPage(url) {
    const chain = [];
    for (; continued.has(url); url = continued.get(url)) chain.push(url);
    for (const later of chain) continued.set(later, url);
    return url;
  }
  return groupBy(pages, (page) => (page.relation === "next" ? firstPage(page.url) : page.parent));
}

function showDocuments(documents) {
  const columns = [
    { title: "index page", value: ([, title]) => title, cell: ([url, title]) => link(url, title || url), wide: true },
    { title: "pages", value: ([, , pages]) => pages, cell: ([, , pages]) => figure(pages), numeric: true },
  ];
  const largestFirst = [...documents].sort((a, b) => b[2] - a[2]);
  new Table("#documents", columns, { pageSize: 10, empty: "No pages." }).show(largestFirst);
}

function showLosses() {
  const label = ([, state, , , listing]) => (state === "dead" ? "broken link" : listing ? "lost listing" : "lost");
  const columns = [
    { title: "what", value: label, cell: (loss) => make(`span.chip.${loss[1]}`, label(loss)) },
    { title: "page", value: ([url]) => url, cell: ([url]) => link(url), wide: true },
    { title: "cause", value: ([, , cause]) => cause, cell: ([, , cause]) => make("div.wrapped", cause), wide: true },
    { title: "linked from", value: (loss) => loss[3], cell: (loss) => link(loss[3]), wide: true },
  ];
  new Table("#losses", columns, { pageSize: 10, empty: "Every page was read." }).show(list("losses"));
}

function showLeftLinks(left) {
  const columns = [
    { title: "why", value: ([reason]) => reason, wide: true },
    { title: "addresses", value: ([, count]) => count, cell: ([, count]) => figure(count), numeric: true },
    { title: "such as", value: ([, , url]) => url, cell: ([, , url]) => link(url), wide: true },
  ];
  new Table("#left", columns, { pageSize: 10, empty: "Every link was followed." }).show(left);
}
