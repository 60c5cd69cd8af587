"""The settings that put this package's components to work."""

from scrapy.settings import BaseSettings

SCRAPY_SETTINGS = {
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_WARNSIZE": 0,
    # A page that is given up is reported with the harvest's other losses.
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
}
MIDDLEWARES = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    "crawler.middlewares.credentials.CredentialsMiddleware": 410,
    "crawler.middlewares.bodies.DecompressionMiddleware": 590,
    "crawler.middlewares.bodies.BodyMiddleware": 595,
    # After the proxy is chosen, and before a host is asked for its robots.txt.
    "crawler.middlewares.guard.AddressGuardMiddleware": 760,
    "crawler.middlewares.robots.RobotsMiddleware": 770,
}
HANDLERS = {
    "http": "crawler.middlewares.pacing.PacedDownloadHandler",
    "https": "crawler.middlewares.pacing.PacedDownloadHandler",
    "file": None,
    "ftp": None,
    "s3": None,
}


class NetworkAddon:
    """Robots rules, pacing, the address guard and size limits. The user's settings win."""

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict(SCRAPY_SETTINGS, "addon")
        settings.set("DOWNLOAD_MAXSIZE", settings.getint("LIMIT_PAGE_BYTES"), "addon")
        for name, components in (
            ("DOWNLOADER_MIDDLEWARES", MIDDLEWARES),
            ("DOWNLOAD_HANDLERS", HANDLERS),
        ):
            for key, value in components.items():
                settings[name].set(key, value, "addon")
