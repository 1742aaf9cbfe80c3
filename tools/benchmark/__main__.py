"""python tools/benchmark [TOPIC ...]. Each topic is a module here, which says its method."""

import importlib
import os
import sys
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
HERE = Path(__file__).parent
sys.path[0] = str(HERE.parent)

TOPICS = sorted(path.stem for path in HERE.glob("[a-z]*.py") if "\ndef run(" in path.read_text())
DEFAULT = ["step", "exchange", "node"]

if __name__ == "__main__":
    if set(sys.argv[1:]) - set(TOPICS):
        sys.exit(f"the topics are {', '.join(TOPICS)}; the default is {' '.join(DEFAULT)}")
    for topic in sys.argv[1:] or DEFAULT:
        print(f"\n== {topic}", flush=True)
        importlib.import_module(f"benchmark.{topic}").run()
