from pathlib import Path

import pytest

from support import command, write_topology

ODD_IDS = ["1", "A b", "a/b", "$x", "no", "-<n>", "é"]


@pytest.fixture
def own_files():
    """A topology in another folder that uses a table, a policy, and code with a data file."""
    home = Path("home")
    (home / "helpers").mkdir(parents=True)
    (home / "helpers/__init__.py").write_text("NAME = 'FrozenLake-v1'\n")
    (home / "lake.py").write_text(
        "import json\nimport pathlib\n\nimport gymnasium\nfrom helpers import NAME\n\n\n"
        "def Lake():\n"
        "    options = json.loads(pathlib.Path(__file__).with_name('lake.json').read_text())\n"
        "    return gymnasium.make(NAME, **options).unwrapped\n"
    )
    (home / "lake.json").write_text('{"is_slippery": false}')
    (home / "unrelated.py").write_text("PASSWORD = 'not for containers'\n")
    Path("chain.csv").write_text(
        "state,action,next_state,probability,reward\n0,0,1,1,1\n0,1,1,1,0\n"
    )
    Path("chain.csv").chmod(0o600)
    table = {"kind": "table", "file": "../chain.csv", "start": 0, "terminal": [1]}
    defaults = {"env": table, "actor": {"shared_states": []}}
    write_topology({"steps": 50, "nodes": 1, "defaults": defaults}, "home/first.yaml")
    command("simulate", "home/first.yaml", "--out", "home/first")
    nodes = dict.fromkeys(ODD_IDS) | {
        "1": {"env": {"kind": "gymnasium", "id": "lake:Lake"}},
        "é": {"actor": {"initial": "first/node-1"}, "metrics": "off"},
    }
    fleet = {"steps": 500, "graph": {"kind": "ring"}, "defaults": defaults, "nodes": nodes}
    fleet["graph"] = {
        "edges": [[a, b] for a, b in zip(ODD_IDS[1:], [*ODD_IDS[2:], ODD_IDS[1]], strict=True)],
        "isolated": True,
    }
    return [write_topology(fleet, "home/fleet.yaml"), "--with", "home/lake.json"]
