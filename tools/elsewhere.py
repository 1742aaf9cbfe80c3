"""Installs a copy of the checkout as other users would have it, and runs the quick tests on it.

python3 tools/elsewhere.py oldest|newest [ARGUMENT ...]

oldest: the lowest Python and libraries that pyproject.toml allows, and no compiler.
newest: the newest Python and libraries, compiled without optimisation, which is quicker.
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


def make_environment(folder, version):
    """With that Python, or the newest. Debian has only one, so it comes from conda-forge or uv."""
    if shutil.which("micromamba"):
        python = f"python={version}" if version else "python"
        run("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", python, "pip")
    else:
        tools = folder.with_name("uv")
        run(sys.executable, "-m", "venv", tools)
        run(tools / "bin/pip", "install", "-q", "uv")
        run(tools / "bin/uv", "python", "install", "--no-bin", version or "3")
        run(tools / "bin/uv", "venv", "--seed", "--managed-python", "-p", version or "3", folder)


def install(folder, oldest):
    """From a copy, since a build in the checkout would reuse the extensions that are there."""
    source, python = folder / "source", folder / "env/bin/python"
    source.mkdir()
    run("cp", "-R", *SOURCES, source, cwd=ROOT)
    pins = folder / "constraints.txt"
    pins.write_text("\n".join(lowest_versions()) if oldest else "")
    lowest_python = PYPROJECT["project"]["requires-python"].removeprefix(">=")
    make_environment(folder / "env", lowest_python if oldest else None)
    run(python, *PIP, "-c", pins, *PYPROJECT["build-system"]["requires"], "wheel")
    environment = os.environ | ({"CC": "false"} if oldest else {"DACNODE_CFLAGS": "-O0"})
    run(python, *PIP, "-c", pins, "--no-build-isolation", f"{source}[quick-test]", env=environment)
    # A failed compile does not fail the installation.
    check = f"from dacnode.learning.learner import COMPILED; assert COMPILED is {not oldest}"
    run(python, "-P", "-c", check)


def main(leg=None, *arguments):
    if leg not in ("oldest", "newest"):
        sys.exit(__doc__)
    os.environ["PIP_ROOT_USER_ACTION"] = "ignore"
    for name in "PYTHONPATH", "PYTHONDONTWRITEBYTECODE":
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install(folder, leg == "oldest")
        quick = shlex.split((ROOT / "tests/quick.txt").read_text(), comments=True)
        run(folder / "env/bin/pytest", "-q", *quick, *arguments, cwd=ROOT)


if __name__ == "__main__":
    main(*sys.argv[1:])
