import pytest

from extraction.blocks.obstacles import find_obstacle
from extraction.blocks.shells import awaits_script
from extraction.html.parsing import parse
from extraction.sdom.adapter import PageReader
from extraction.values.context import Options
from extraction.visual.building import lay_out
from extraction.vocabulary import LANGUAGES, topic

PASSWORD = "<form method=post><input name=user><input type=password><button>OK</button></form>"
SCRIPT = "<script src=/app.js></script>"
CARDS = "".join(
    f"<li><a href=/p/{number}><img src=/{number}.jpg>Kettle model {number}</a> <b>£{number}5.00</b>"
    for number in range(1, 5)
)
TILES = "".join(f"<li><a href=/c/{name}>{name}</a>" for name in ("Kettles", "Pans", "Knives"))


def in_shop(content, title="Copper & Co"):
    menu = "".join(
        f"<a href=/{name}/>{name}</a> " for name in ("Kitchen", "Garden", "Bath", "Help")
    )
    return (
        f"<title>{title}</title><header><a href=/>Copper & Co</a></header><nav>{menu}</nav>"
        f"<main>{content}</main><footer>Free delivery over £50. <a href=/terms>Terms</a></footer>"
    )


def view(html):
    return PageReader(lay_out(parse(html, "https://shop.example/kitchen/")), Options()).view


def kind(html):
    obstacle = find_obstacle(view(html))
    return obstacle and obstacle.kind


# A challenge, a login page, a maintenance page and a missing page, as sites word them.
NOTICES = {
    "en": (
        "Please confirm that you are human.",
        "Sign in",
        "Our shop is down for maintenance.",
        "Sorry, the page you were looking for could not be found.",
    ),
    "zh": (
        "请完成安全验证后继续访问。",
        "会员登录",
        "网站正在维护，请稍后再试。",
        "抱歉，您访问的页面不存在。",
    ),
    "de": (
        "Bitte bestätigen Sie, dass Sie kein Roboter sind.",
        "Anmelden",
        "Der Shop ist wegen Wartungsarbeiten geschlossen.",
        "Die Seite konnte nicht gefunden werden.",
    ),
    "fr": (
        "Confirmez que vous n’êtes pas un robot.",
        "Connexion",
        "Notre boutique est en maintenance.",
        "Cette page n’existe pas.",
    ),
    "es": (
        "Confirma que no eres un robot.",
        "Iniciar sesión",
        "Tienda en mantenimiento",
        "Página no encontrada",
    ),
    "it": (
        "Conferma che non sei un robot.",
        "Accedi",
        "Sito in manutenzione",
        "Pagina non trovata",
    ),
    "pt": ("Confirme que você é humano.", "Entrar", "Loja em manutenção", "Página não encontrada"),
    "nl": (
        "Bevestig dat u geen robot bent.",
        "Inloggen",
        "Gesloten wegens onderhoud",
        "Pagina niet gevonden",
    ),
    "pl": (
        "Potwierdź, że jesteś człowiekiem.",
        "Logowanie",
        "Przerwa techniczna",
        "Taka strona nie istnieje.",
    ),
    "cs": (
        "Potvrďte, že nejste robot.",
        "Přihlášení",
        "Právě probíhá údržba.",
        "Stránka nebyla nalezena.",
    ),
    "ru": (
        "Подтвердите, что вы не робот.",
        "Вход",
        "Ведутся технические работы.",
        "Страница не найдена",
    ),
    "ja": (
        "人間であることを確認してください。",
        "ログイン",
        "ただいまメンテナンス中です。",
        "お探しのページは見つかりませんでした。",
    ),
    "ko": (
        "사람인지 확인하십시오.",
        "로그인",
        "서비스 점검 중입니다.",
        "페이지를 찾을 수 없습니다.",
    ),
    "vi": (
        "Xác minh bạn là con người.",
        "Đăng nhập",
        "Website đang bảo trì.",
        "Không tìm thấy trang",
    ),
    "id": (
        "Buktikan bahwa Anda bukan robot.",
        "Masuk",
        "Situs sedang dalam pemeliharaan.",
        "Halaman tidak ditemukan",
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_notices_in_each_language(language):
    challenge, login, maintenance, missing = NOTICES[language]
    assert kind(f"<h1>shop.example</h1><p>{challenge}") == "challenge"
    assert kind(in_shop(f"<h1>{login}</h1>{PASSWORD}")) == "login"
    assert kind(f"<p>{maintenance}") == kind(in_shop(f"<h2>{maintenance}</h2>")) == "maintenance"
    assert kind(in_shop(f"<p>{missing}")) == "not_found"


@pytest.mark.parametrize("name", ["obstacles", "shells"])
def test_every_concept_has_every_language(name):
    for words in topic(name).values():
        assert set(words) == {"any"} or set(words) >= set(LANGUAGES)


OBSTACLES = {
    "challenge": [
        f"<title>Just a moment...</title><div id=content></div>{SCRIPT}",
        "<title>Access Denied</title><h1>Access Denied</h1>Reference 18.4f2",
        "<form><div class=g-recaptcha></div><input type=submit></form>",
        f"<p>Please enable JS</p><iframe src=/captcha/></iframe>{SCRIPT}",
        f"<noscript>Enable JavaScript and cookies to continue</noscript>{SCRIPT}",
        in_shop("<h1>Security check</h1><p>We noticed unusual traffic from your network."),
    ],
    "login": [
        f"<h1>Copper & Co</h1>{PASSWORD}",
        in_shop(f"<h1>Trade area</h1><p>Please log in to see this page.{PASSWORD}"),
        in_shop("<h1>Login required</h1><a href=/login>Continue</a>"),
    ],
    "maintenance": [
        "<title>Maintenance</title><h1>Maintenance</h1>",
        "<h1>We’ll be back soon!</h1><p>Thank you for your patience.",
        in_shop("<h1>Maintenance</h1><p>We are performing scheduled maintenance."),
        "<h1>Error establishing a database connection</h1>",
    ],
    "not_found": [
        in_shop("<h1>404</h1><a href=/>Home</a>"),
        in_shop("<h1>Oops!</h1><p>We can’t find that page."),
        in_shop("<p>Try the search.", title="Page not found | Copper & Co"),
        in_shop(f"<h1>Page not found</h1><h2>Our kettles</h2><ul>{CARDS}</ul>"),
        in_shop("<h1>Sorry</h1><p>This product is no longer available."),
    ],
    "shell": [
        f"<title>Shop</title><div id=root></div>{SCRIPT}",
        f"<body><shop-app></shop-app>{SCRIPT}",
        "<body><div class=x1></div><script>build()</script>",
        f"<noscript>Enable JavaScript to run this app.</noscript><div id=q></div>{SCRIPT}",
        in_shop(f"<h1>Kettles</h1><ul id=product-list></ul>{SCRIPT}"),
        in_shop(f"<h1>Kettles</h1><div class=product-grid></div>{SCRIPT}"),
        in_shop(f"<h1>Kettles</h1><p>Loading products…</p>{SCRIPT}"),
        in_shop("") + SCRIPT,
    ],
}


@pytest.mark.parametrize(
    ("expected", "html"), [(name, html) for name, pages in OBSTACLES.items() for html in pages]
)
def test_obstacles(expected, html):
    assert kind(html) == expected


BUY = "<p class=price>£19.00</p><button>Add to basket</button>"
BANNER = "<p>The shop will be down for maintenance on Sunday.</p>"
CONTENT = {
    "a product with a login box": in_shop(f"<h1>Kettle</h1>{BUY}<h2>Sign in</h2>{PASSWORD}"),
    "a bare product with a login box": f"<h1>Kettle</h1>{BUY}<p>Please log in{PASSWORD}",
    "a product with no price and a login box": in_shop(
        f"<h1>Kettle Pro</h1><p>Call for price<p>SKU: K-100{PASSWORD}"
    ),
    "a product named as an error": in_shop(f"<h1>404 Page Not Found</h1>{BUY}"),
    "a listing under a banner": f"{BANNER}<ul>{CARDS}</ul>",
    "a listing with a login box": f"{PASSWORD}<ul>{CARDS}</ul>",
    "a hub under a banner": in_shop(f"{BANNER}<h1>Kitchen</h1><ul>{TILES}</ul>"),
    "a bare hub under a banner": f"{BANNER}<h1>Kitchen</h1><ul>{TILES}</ul>",
    "a category called Maintenance": in_shop(f"<h1>Maintenance</h1><ul>{TILES}</ul>"),
    "a bare category called Maintenance": f"<h1>Maintenance</h1><ul>{CARDS}</ul>",
    "a short chapter called Maintenance": "<h1>Maintenance</h1><p>Descale the kettle monthly.",
    "a short chapter called Login": "<h1>Login</h1><p>Each user has a name and a password.",
    "a manual on errors": in_shop("<h1>404 Not Found</h1><pre>raise NotFound()</pre>"),
    "a manual's page in a sequence": "<link rel=next href=b><h1>Access denied</h1><p>See roles.",
    "an article": in_shop("<h1>Are you a robot?</h1>" + "<p>Captchas have a long history." * 60),
    "a contact form with a captcha": "<form><textarea></textarea><div class=g-recaptcha>",
    "an empty category": in_shop(f"<h1>Sale</h1><p>No products found.</p>{SCRIPT}"),
    "an empty category with its grid": in_shop(
        f"<h1>Sale</h1><p>There are no products here.</p><ul class=products></ul>{SCRIPT}"
    ),
    "a category with nothing in it": in_shop(
        f"<p>Home / Sale<h1>Sale</h1><div id=content></div>{SCRIPT}"
    ),
    "a search page": in_shop(f"<h1>Search</h1><form><input></form><div id=results></div>{SCRIPT}"),
    "a search by script": f"<title>Suche – Buch</title><noscript>JavaScript!</noscript>{SCRIPT}",
    "a picture": f"<img src=large.jpg>{SCRIPT}",
    "frames": f"{SCRIPT}<frameset><frame src=a.html></frameset>",
    "a forwarding page": f"<meta http-equiv=refresh content='0;url=/a'>{SCRIPT}",
    "a title page": f"<h1>Appendix</h1>{SCRIPT}",
}


@pytest.mark.parametrize("html", CONTENT.values(), ids=CONTENT)
def test_content_is_no_obstacle(html):
    assert kind(html) is None


STORY = "<p>This kettle is made of copper, and boils a litre of water in three minutes." * 8


@pytest.mark.parametrize(
    ("content", "awaits"),
    [
        (f"<h1>Kettle</h1><span id=price></span>{STORY}", True),
        (f"<h1>Kettles</h1>{STORY}<div id=products></div>", True),
        (f"<ul>{CARDS}</ul><button>Load more</button>", True),
        (f"<ul>{CARDS}</ul><a href=?page=2>Load more</a>", False),
        (f"<ul>{CARDS}</ul><div id=scroll-sentinel></div>", True),
        (f"<ul>{CARDS}</ul><p hidden>Loading…</p>", True),
        (f"<ul>{CARDS}</ul><div class=spinner></div><a rel=next href=?page=2>Next</a>", False),
        (f"<ul>{CARDS}</ul>", False),
        (f"<h1>Kettle</h1>{BUY}<span class=old-price></span>{STORY}", False),
        (f"<h1>About us</h1>{STORY}<div id=fb-root></div>", False),
    ],
)
def test_what_a_browser_could_add(content, awaits):
    assert awaits_script(view(in_shop(content) + SCRIPT)) is awaits
    assert not awaits_script(view(in_shop(content)))


@pytest.mark.parametrize(("deed", "awaits"), [("fetch('/more')", True), ("pinMenu()", False)])
def test_a_script_that_asks_for_more_on_scrolling(deed, awaits):
    script = f"<script>addEventListener('scroll', () => {deed})</script>"
    assert awaits_script(view(in_shop(f"<ul>{CARDS}</ul>") + script)) is awaits


AGE = "<p>You must be 18 or over to come in.</p><form method=post><button>I agree</button></form>"
BANNER = "<div class=cookies><p>We use cookies to count visits.</p><button>Accept</button></div>"


@pytest.mark.parametrize(
    "html",
    [
        in_shop(f"<h1>One moment</h1>{AGE}"),
        in_shop(BANNER),
        "<img src=logo.png><div role=dialog><h2>Sind Sie 18 Jahre alt?</h2><a href=?ok=1>Ja</a>",
        f"<title>Copper & Co</title>{BANNER}",
    ],
)
def test_a_question_in_place_of_the_page_is_a_gate(html):
    assert kind(html) == "gate"


@pytest.mark.parametrize(
    "content",
    [
        f"<h1>Kettles</h1><ul>{CARDS}</ul>",
        "<h1>Contact</h1><p>Call us on weekdays.</p>",
        "<img src=a.jpg><img src=b.jpg>",
    ],
)
def test_a_question_over_a_page_is_no_gate(content):
    assert kind(in_shop(content) + BANNER) is None
    assert kind(in_shop(f"{content}<div role=dialog>{AGE}</div>")) is None
