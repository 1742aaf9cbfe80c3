import importlib.util
from pathlib import Path


def resco():
    package = importlib.util.find_spec("sumo_rl")
    return sorted(Path(package.origin).parent.glob("nets/RESCO/*/*.sumocfg"))
