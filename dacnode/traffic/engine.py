"""libsumo, or a plain message about how to get it."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from dacnode.errors import InputError

try:
    with contextlib.redirect_stdout(None):  # it warns about pyarrow, which dacnode never has it use
        import libsumo as sumo
except ImportError as error:
    if error.name == "libsumo":
        raise InputError('this command needs SUMO: pip install ".[sumo]"') from None
    raise InputError(
        f"libsumo cannot load: {error}. On Debian it needs: "
        "apt install libgl1 libx11-6 libxext6 libxrender1 libatomic1"
    ) from None

SUMO_ERRORS = sumo.TraCIException, sumo.FatalTraCIError

__all__ = ["SUMO_ERRORS", "one_line", "start", "sumo"]


def start(words: Sequence[str], source: Path) -> None:
    """SUMO prints why it cannot start, and often raises only "Process Error"."""
    sys.stderr.flush()
    with tempfile.TemporaryFile() as printed:
        stderr = os.dup(2)
        os.dup2(printed.fileno(), 2)
        try:
            sumo.start(["sumo", *words])
        except SUMO_ERRORS as error:
            printed.seek(0)
            cause = printed.read(600).decode(errors="replace").replace("Error: ", "") or str(error)
            raise InputError(f"{source}: SUMO cannot load it: {one_line(cause)}") from None
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


def one_line(text: str) -> str:
    return " ".join(text.split())
