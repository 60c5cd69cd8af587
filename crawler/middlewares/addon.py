"""The settings that put this package's components to work."""

from http import HTTPStatus

from scrapy.settings import BaseSettings

SCRAPY_SETTINGS = {
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_WARNSIZE": 0,
    # A page that is given up is reported with the harvest's other losses.
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
}
MIDDLEWARES = {
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": None,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "crawler.middlewares.headers.HeadersMiddleware": 400,
    "crawler.middlewares.secrets.SecretsMiddleware": 410,
    "crawler.middlewares.login.LoginMiddleware": 580,
    "crawler.middlewares.bodies.DecompressionMiddleware": 590,
    "crawler.middlewares.bodies.BodyMiddleware": 595,
    "crawler.middlewares.cookies.CookiesMiddleware": 700,
    # After the proxy is chosen, and before a host is asked for its robots.txt.
    "crawler.middlewares.guard.AddressGuardMiddleware": 760,
    "crawler.middlewares.robots.RobotsMiddleware": 770,
}
PACED_HANDLERS = {
    "http": "crawler.middlewares.handler.PacedDownloadHandler",
    "https": "crawler.middlewares.handler.PacedHttpsDownloadHandler",
}
NEVER_FETCHED = ("file", "ftp", "s3")
REMOTE_CONTROL = "scrapy.extensions.remote_control.RemoteControl"


class NetworkAddon:
    """Robots rules, pacing, the address guard and size limits. The user's settings win.

    It must come after any add-on that installs a download handler, which it then wraps.
    """

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(SCRAPY_SETTINGS, "addon")
        settings.set("DOWNLOAD_MAXSIZE", settings.getint("LIMIT_PAGE_BYTES"), "addon")
        settings["DOWNLOADER_MIDDLEWARES"].update(MIDDLEWARES, "addon")
        _wrap_handlers(settings)
        if not settings.getbool("REMOTE_CONTROL_ENABLED"):
            # Scrapy imports even an extension that is set to None, and this one loads a web server.
            settings["EXTENSIONS_BASE"].pop(REMOTE_CONTROL, None)
        # "Not modified" means something only to the store that asked.
        uncached = [*settings.getlist("HTTPCACHE_IGNORE_HTTP_CODES"), int(HTTPStatus.NOT_MODIFIED)]
        settings.set("HTTPCACHE_IGNORE_HTTP_CODES", uncached, "cmdline")


def _wrap_handlers(settings: BaseSettings) -> None:
    named = settings.getwithbase("DOWNLOAD_HANDLERS")
    wrapped = {scheme: named[scheme] for scheme in PACED_HANDLERS if named.get(scheme)}
    settings.set("WRAPPED_DOWNLOAD_HANDLERS", wrapped, "cmdline")
    settings["DOWNLOAD_HANDLERS"].update({one: PACED_HANDLERS[one] for one in wrapped}, "cmdline")
    settings["DOWNLOAD_HANDLERS"].update(dict.fromkeys(NEVER_FETCHED), "addon")
