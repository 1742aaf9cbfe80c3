"""Installs a copy of the checkout as other users would have it, and runs the quick tests on it.

python3 tools/elsewhere.py [ARGUMENT ...]

It has the newest Python and the lowest libraries that pyproject.toml allows, where .venv has the
lowest Python and the newest libraries. It is installed first with no compiler, and then with one.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
SOURCES = "dacnode", "topologies", "docker", "pyproject.toml", "setup.py", "README.md"
PIP = "-m", "pip", "install", "-q", "--no-compile", "--disable-pip-version-check"
# A failed compile does not fail the installation, so it has to be asked.
CHECK = """
import dacnode
from dacnode.learning.learner import COMPILED
assert COMPILED is {compiled}
assert dacnode.simulate("topologies/starter.yaml", {{"steps": 50}}).nodes["1"]["steps"] == 50
"""


def run(*words, **options):
    if status := subprocess.call(list(map(str, words)), **options):
        sys.exit(status)


def lowest_versions():
    project = PYPROJECT["project"]
    groups = PYPROJECT["build-system"]["requires"], project["dependencies"]
    needs = [
        each for group in (*groups, *project["optional-dependencies"].values()) for each in group
    ]
    return [
        f"{found[1]}=={found[2]}"
        for each in needs
        if (found := re.match(r"([\w-]+).*>=([\d.]+)", each))
    ]


def make_environment(folder):
    """Debian has only one Python, so the newest comes from conda-forge or uv."""
    if shutil.which("micromamba"):
        run("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "python", "pip")
    else:
        tools = folder.with_name("uv")
        run(sys.executable, "-m", "venv", tools)
        run(tools / "bin/pip", "install", "-q", "uv")
        run(tools / "bin/uv", "python", "install", "--no-bin", "3")
        run(tools / "bin/uv", "venv", "--seed", "--managed-python", "-p", "3", folder)


def install(folder):
    """From a copy, since a build in the checkout would reuse the extensions that are there."""
    source, python = folder / "source", folder / "env/bin/python"
    source.mkdir()
    run("cp", "-R", *SOURCES, source, cwd=ROOT)
    for built in source.rglob("*.so"):
        built.unlink()
    pins = folder / "constraints.txt"
    pins.write_text("\n".join(lowest_versions()))
    make_environment(folder / "env")
    run(python, *PIP, "-c", pins, *PYPROJECT["build-system"]["requires"], "wheel")
    package = "-c", pins, "--no-build-isolation", f"{source}[quick-test]"
    # Without optimisation, which compiles far sooner.
    for compiled, settings in (False, {"CC": "false"}), (True, {"DACNODE_CFLAGS": "-O0"}):
        run(python, *PIP, *package, env=os.environ | settings)
        run(python, "-P", "-c", CHECK.format(compiled=compiled), cwd=source)


def main(*arguments):
    os.environ["PIP_ROOT_USER_ACTION"] = "ignore"
    for name in "PYTHONPATH", "PYTHONDONTWRITEBYTECODE":
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install(folder)
        quick = shlex.split((ROOT / "tests/quick.txt").read_text(), comments=True)
        run(folder / "env/bin/pytest", "-q", *quick, *arguments, cwd=ROOT)


if __name__ == "__main__":
    main(*sys.argv[1:])
