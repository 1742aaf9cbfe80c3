"""Writes a policy in the format that a file's name asks for."""

import os
import re
from pathlib import Path

from dacnode.errors import InputError
from dacnode.export.c_source import c_source
from dacnode.export.translate import translate
from dacnode.learning.policy import Policy


def export_policy(
    policy: Policy | str | os.PathLike[str], out: str | os.PathLike[str], name: str = "dacnode"
) -> None:
    """Writes the greedy policy to `out`, a .onnx or .c file. `name` prefixes its C functions."""
    path = Path(out)
    if path.suffix not in (".c", ".onnx"):
        raise InputError(f"{path}: the name must end in .c or .onnx")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise InputError(f"{name!r} cannot begin a name in C: use letters, digits and _")
    program = translate(policy if isinstance(policy, Policy) else Policy.load(policy))
    if path.suffix == ".c":
        path.write_text(c_source(program, name))
    else:
        from dacnode.export.onnx_model import onnx_model

        path.write_bytes(onnx_model(program))
