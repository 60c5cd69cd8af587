import pytest

from tests.support.nights import Nights
from tests.support.server import serve
from tests.support.shop import Shop, expected, found


@pytest.fixture
def nights(location, tmp_path):
    """A shop that has been harvested once: four categories of four, on two pages each."""
    with serve(Shop(16, per_page=2)) as server:
        nights = Nights(server, location, tmp_path)
        first = nights.harvest()
        assert (first.status, found(first.records)) == (0, expected(nights.shop)), first.output
        yield nights
