import os
import platform
from pathlib import Path

import pytest
from hypothesis import settings

import dacnode

# These are read when numpy loads, here and in the processes that the tests start.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
if platform.machine() == "x86_64":
    # Another kernel rounds differently, which gives a seeded test of a network another course.
    os.environ.setdefault("OPENBLAS_CORETYPE", "Haswell")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")


def pytest_sessionstart():
    """A stale build would hide edits to the source from every test."""
    package = Path(dacnode.__file__).parent
    if package.parent.name == "site-packages":  # a wheel's files are dated as they are unpacked
        return
    for built in package.rglob("*.so"):
        source = built.with_name(built.name.partition(".")[0] + ".py")
        if source.exists() and source.stat().st_mtime > built.stat().st_mtime:
            pytest.exit(f"{source} is newer than its build; run: pip install -e .", 1)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
