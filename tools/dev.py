"""Sets up .venv in the checkout, then runs the demo, the tests or the linters.

python3 tools/dev.py demo|test|lint|install [ARGUMENT ...]
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BIN = ROOT / ".venv" / "bin"
WORKERS = min(4, os.cpu_count() + 1)  # one more than the cores, since many tests wait for daemons
TASKS = {  # the extra to install, and the commands; further arguments go to the last
    "demo": ("", ["dacnode up topologies/experiment-2.yaml"]),
    "test": ("test", [f"pytest -n {WORKERS} --dist worksteal"]),
    "lint": ("test,lint", ["ruff check", "ruff format --check", "lint-imports", "mypy"]),
    "install": ("test,lint", ["dacnode --version"]),
}


def install(extra):
    """Skipped while nothing that goes into the build has changed."""
    declared = list(ROOT.glob("dacnode/**/*.pxd"))
    inputs = [ROOT / "pyproject.toml", ROOT / "setup.py", *declared]
    inputs += [path.with_suffix(".py") for path in declared]
    changed = max(path.stat().st_mtime for path in inputs)
    if any(stamp.stat().st_mtime > changed for stamp in BIN.parent.glob(f"installed-{extra}*")):
        return
    print("Installing into .venv and compiling, which takes a minute or two.", flush=True)
    pip = ["pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
    if extra and not shutil.which(sysconfig.get_config_var("CC").split()[0]):
        run([*pip, "ziglang"])  # a C compiler in a wheel: interpreted, the tests are too slow
        zig = next(BIN.parent.glob("lib/*/site-packages/ziglang/zig"))
        os.environ |= {"CC": f'"{zig}" cc', "LDSHARED": f'"{zig}" cc -shared'}
    run([*pip, "--editable", f".[{extra}]" if extra else "."])
    (BIN.parent / f"installed-{extra}").touch()


def make_environment():
    """The Python in .python-version is preferred: it has builds of all that the tests need."""
    preferred = f"python{(ROOT / '.python-version').read_text().strip()}"
    python = next(filter(runs_dacnode, [preferred, sys.executable]), None)
    if python is None:
        sys.exit("dacnode needs Python 3.14 or later")
    run([python, "-m", "venv", "--clear", BIN.parent])


def runs_dacnode(python):
    check = [python, "-c", "import sys; sys.exit(sys.version_info < (3, 14))"]
    return shutil.which(python) and not subprocess.call(check, stderr=subprocess.DEVNULL)


def run(words):
    if status := subprocess.call(words):
        sys.exit(status)


def main(task=None, *arguments):
    if task not in TASKS:
        sys.exit(__doc__)
    os.chdir(ROOT)
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # modules are compiled on first use, once
    extra, (*first, last) = TASKS[task]
    if not ((BIN / "pip").exists() and runs_dacnode(BIN / "python")):
        make_environment()
    install(extra)
    for command in first:
        run(command.split())
    os.execvp(last.split()[0], [*last.split(), *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
