"""A few seeds of the simulation. `python -m benchmarks nights` runs many more."""

import pytest

from tests.support.simulation import CYCLE, Simulation


@pytest.mark.parametrize(
    ("seed", "location"), [(1, "sqlite"), (2, "mongo"), (3, "sqlite")], indirect=["location"]
)
def test_the_store_follows_a_shop_through_any_faults(seed, location, tmp_path):
    simulation = Simulation(seed, location, tmp_path)
    simulation.run(CYCLE)
    assert simulation.events["faults"] > 0
