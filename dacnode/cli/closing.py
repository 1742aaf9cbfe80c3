"""How `up` and `simulate` end."""

import sys
from pathlib import Path
from typing import Any

from dacnode.analysis.report.write import write_report
from dacnode.analysis.summary import closing_table
from dacnode.errors import InputError
from dacnode.topology.topology import Topology


def show_results(summary: dict[str, Any], out: Path, topology: Topology | None = None) -> None:
    print(closing_table(summary))
    print(f"results: {out / 'result.json'}", flush=True)
    name_report(out, topology)


def name_report(out: Path, topology: Topology | None = None) -> None:
    """A run whose results are saved has not failed for want of its report."""
    try:
        print(f"report: {write_report(out, topology=topology)}")
    except (InputError, OSError) as error:
        print(f"warning: no report: {error}", file=sys.stderr)
