import pytest

from support import TOPOLOGIES

pytest.importorskip("libsumo", exc_type=ImportError)  # it links libGL and X11


@pytest.fixture(scope="session")
def town_file():
    return TOPOLOGIES / "town" / "town.sumocfg"
