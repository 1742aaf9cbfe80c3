"""Writes the report of one run, or the comparison of several."""

import os
from pathlib import Path

from dacnode.analysis.curves import Scorer
from dacnode.analysis.report.analysed import Analysed
from dacnode.analysis.report.document import BRAND
from dacnode.analysis.report.single import run_page
from dacnode.analysis.runs import find_runs, read_run
from dacnode.errors import InputError
from dacnode.storage.files import write_whole
from dacnode.topology.topology import Topology

_BRAND_WITHIN = 100_000  # bytes


def write_report(
    *folders: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    topology: Topology | None = None,
) -> Path:
    """Writes the page of one run, or a comparison of several, and returns its path.

    That is report.html in the one folder, or else comparison.html, unless `out` names another.
    A folder is a run, or holds runs. `topology`, if it is the one run's own, supplies its tasks.
    """
    given = [Path(folder) for folder in folders]
    if not given:
        raise InputError("a report needs a run's folder")
    runs = list({run.resolve(): run for folder in given for run in find_runs(folder)}.values())
    if len(runs) == 1:
        page = run_page(Analysed(read_run(runs[0]), Scorer(topology)))
    else:
        from dacnode.analysis.report.comparison import comparison_page

        page = comparison_page(map(read_run, runs))
    path = Path(out or (given[0] / "report.html" if len(given) == 1 else "comparison.html"))
    if path.suffix not in (".html", ".htm") or path.is_dir():  # nor does it replace a run's data
        raise InputError(f"{path}: a report's name must end in .html")
    if out is None and _is_anothers(path):
        raise InputError(
            f"{path} is not a dacnode report, and is left as it is. "
            "Name another file with `dacnode report --out`"
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, page.encode(errors="replace"))
    return path


def _is_anothers(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        opening = file.read(_BRAND_WITHIN)
    return bool(opening) and BRAND.encode() not in opening
