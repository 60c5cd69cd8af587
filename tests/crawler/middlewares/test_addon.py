import pytest
from scrapy.settings import Settings

from crawler.middlewares import NetworkAddon


@pytest.mark.parametrize("enabled", [False, True])
def test_scrapys_remote_control_is_imported_only_when_it_is_wanted(enabled):
    settings = Settings({"REMOTE_CONTROL_ENABLED": enabled})
    NetworkAddon().update_settings(settings)
    extensions = settings.getwithbase("EXTENSIONS")
    assert any("remote_control" in path for path in extensions) == enabled
