"""The ways in which sites multiply their addresses. Each function wraps a site, such as a Shop."""

import calendar
import gzip
import itertools
import re
from dataclasses import replace
from hashlib import md5
from html import escape, unescape

from demo.server import Reply, Request, redirect

LINK = re.compile(r'(<a [^>]*href=")(/[^"]*)')
LISTING = re.compile(r"/(?:kitchen|living)/\w+/")
FACETS = ("color", "size", "brand", "material", "k1", "k2")


def edited(site, edit):
    """`edit(request, html)` rewrites each page."""

    def answer(request):
        reply = site(request)
        is_page = isinstance(reply.body, str) and "</main>" in reply.body
        return replace(reply, body=edit(request, reply.body)) if is_page else reply

    return answer


def relinked(site, rewrite):
    """`rewrite(target)` changes each link."""

    def edit(_, html):
        return LINK.sub(lambda link: link[1] + escape(rewrite(unescape(link[2]))), html)

    return edited(site, edit)


def with_parameter(target, parameter):
    return f"{target}{'&' if '?' in target else '?'}{parameter}"


def tokens():
    # No generator, since the server's threads draw from it at once.
    return map(lambda number: md5(b"%d" % number).hexdigest(), itertools.count())  # noqa: C417


def session_in_query(site, name="sid", values=None):
    """A session id that is new in every link."""
    values = values or tokens()
    return relinked(site, lambda target: with_parameter(target, f"{name}={next(values)}"))


def session_in_path(site, form="/s/{token}{path}"):
    """The same in the path: `form` may also be `{path};jsessionid={token}`."""
    values = tokens()

    def rewrite(target):
        path, mark, query = target.partition("?")
        return form.format(token=next(values), path=path) + mark + query

    marked = re.escape(form.replace("{path}", "")).replace(r"\{token\}", "[0-9a-f]{32}")
    linked = relinked(site, rewrite)
    return lambda request: linked(Request(re.sub(marked, "", request.target), request.headers))


def tracked(site):
    """Each link says where it stood, and points into its page."""
    places = itertools.count()
    return relinked(
        site,
        lambda target: (
            with_parameter(target, f"utm_source=shop&utm_content={(n := next(places))}")
            + f"#part-{n}"
        ),
    )


def above_listings(site, links):
    """`links(request)` gives the links to put above each listing's entries."""

    def edit(request, html):
        if not LISTING.fullmatch(request.path):
            return html
        row = " ".join(f'<a href="{escape(href)}">{text}</a>' for href, text in links(request))
        return html.replace('<ul class="grid">', f'<div>{row}</div><ul class="grid">', 1)

    return edited(site, edit)


def sorted_listings(site):
    orders = ("price", "name", "newest", "popular")
    return above_listings(site, lambda r: [(f"{r.path}?sort={by}", f"By {by}") for by in orders])


def filtered(site, facets=FACETS, values=35):
    """Hundreds of filter links, each adding to the filters already chosen."""

    def links(request):
        chosen = {name: value for name, value in request.query.items() if name != "page"}
        for facet, value in itertools.product(facets, range(values)):
            query = "&".join(f"{name}={one}" for name, one in {**chosen, facet: value}.items())
            yield f"{request.path}?{query}", f"{facet} {value}"

    return above_listings(site, links)


def endless_pager(shop):
    """Past the end, a listing shows its last entries again, and always a next page."""

    def answer(request):
        if not LISTING.fullmatch(request.path):
            return shop(request)
        page = int(request.query.get("page", 1))
        replies = (shop(Request(f"{request.path}?page={one}")) for one in range(page, 0, -1))
        html = next(reply.body for reply in replies if reply.status == 200)
        html = re.sub(r'<nav class="pager">.*?</nav>', "", html, flags=re.DOTALL)
        pager = f'<p>Page {page} <a href="{request.path}?page={page + 1}">Next ›</a></p>'
        return Reply(html.replace("</main>", pager + "</main>"))

    return answer


def with_page(site, href, text, page):
    """`page(request)` answers at `href` and beneath it, and the home page links there."""
    link = f'<ul><li><a href="{href}">{text}</a></li></ul></main>'
    linked = edited(site, lambda r, html: html.replace("</main>", link) if r.path == "/" else html)
    root = "/" + re.split("[/?]", href)[1]

    def answer(request):
        if not request.path.startswith(root):
            return linked(request)
        frame = site(Request("/basket")).body
        title, content = page(request)
        frame = re.sub("(?<=<title>).*(?=</title>)", title, frame)
        main = f"<main><h1>{title}</h1>{content}</main>"
        return Reply(re.sub("<main>.*</main>", main, frame, flags=re.DOTALL))

    return answer


def endless_calendar(site, form="/events/{year}/{month:02}/", days=True):
    """Each month links to the next, the last and its days. `form` may use `{serial}` instead."""

    def target(serial):
        return form.format(serial=serial, year=serial // 12, month=serial % 12 + 1)

    def page(request):
        numbers = [int(number) for number in re.findall(r"\d+", request.target)]
        serial = numbers[0] if "serial" in form else numbers[0] * 12 + numbers[1] - 1
        title = f"Events in {calendar.month_name[serial % 12 + 1]} {serial // 12}"
        here = target(serial) + ("&day=" if "?" in form else "")
        cells = "".join(f'<li><a href="{here}{day}">{day}</a></li>' for day in range(1, 29))
        return title, (
            f'<p><a href="{target(serial - 1)}">« Previous month</a> '
            f'<a href="{target(serial + 1)}">Next month »</a></p>'
            f"<ul>{cells if days else ''}</ul><p>There are no events.</p>"
        )

    return with_page(site, target(2026 * 12), "Events", page)


def repeating_paths(site):
    """Help pages answer at any depth, and link to each other relatively."""
    topics = ("care", "sizes", "repairs", "returns")
    links = "".join(f'<li><a href="{topic}/">About {topic}</a></li>' for topic in topics)

    def page(request):
        topic = request.path.rstrip("/").rpartition("/")[2]
        return f"Help with {topic}", f"<p>All that we know of {topic}.</p><ul>{links}</ul>"

    return with_page(site, "/help/", "Help", page)


def with_canonical(site, canonical):
    """`canonical(request)` gives each page's canonical address."""
    tag = '<link rel="canonical" href="{}"></head>'
    return edited(site, lambda r, html: html.replace("</head>", tag.format(canonical(r))))


def products_under_categories(site, canonical=True):
    """Each listing links to its products beneath its own address."""

    def edit(request, html):
        is_listing = LISTING.fullmatch(request.path)
        return html.replace('href="/p/', f'href="{request.path}p/') if is_listing else html

    linked = edited(with_canonical(site, lambda r: r.path) if canonical else site, edit)
    return lambda r: linked(Request(re.sub(f"^{LISTING.pattern}(?=p/)", "/", r.target), r.headers))


def products_by_redirect(site):
    """Listings link to old addresses, which redirect."""

    def edit(request, html):
        return html.replace('href="/p/', 'href="/old/') if LISTING.fullmatch(request.path) else html

    linked = edited(site, edit)
    return lambda r: (
        redirect(r.path.replace("/old/", "/p/")) if r.path.startswith("/old/") else linked(r)
    )


def with_sitemaps(site, targets):
    """robots.txt names an index, which names a gzipped sitemap of `targets`."""

    def answer(request):
        origin = f"http://{request.headers['Host']}"
        if request.path == "/robots.txt":
            return Reply(f"User-agent: *\nAllow: /\nSitemap: {origin}/maps/index.xml\n")
        if request.path == "/maps/index.xml":
            return Reply(sitemap([f"{origin}/maps/goods.xml.gz"], "sitemapindex", "sitemap"))
        if request.path == "/maps/goods.xml.gz":
            return Reply(gzip.compress(sitemap([origin + one for one in targets]).encode()))
        return site(request)

    return answer


def sitemap(urls, root="urlset", item="url"):
    items = "".join(f"<{item}><loc>{escape(url)}</loc></{item}>" for url in urls)
    space = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0" encoding="UTF-8"?><{root} xmlns="{space}">{items}</{root}>'
