"""How `up` and `simulate` end."""

from pathlib import Path
from typing import Any

from dacnode.analysis.summary import closing_table


def show_results(summary: dict[str, Any], out: Path) -> None:
    print(closing_table(summary))
    print(f"results: {out / 'result.json'}")
