"""Writes docs/api.md from the docstrings of all that `dacnode` exports."""

import ast
import inspect
import itertools
import textwrap
from collections.abc import Iterator
from pathlib import Path

import dacnode

UNDOCUMENTED = "No docstring."
_HEADING = """# API reference

Everything here is imported from `dacnode`. [Python and sweeps](python.md) shows it in use.
`python tools/api_reference.py` makes this page from the docstrings.

A `TopologyLike` is a `Topology`, the path of a file, or a dict. A `PolicyLike` is a `Policy`, a
`Result`, or the path of a policy, a node's folder or a run. A `Mask` says for each action whether
it is allowed.
"""
_LONGEST_LINE = 100
# Users get these from a function. Of a topology, they need only a part.
_NOT_CONSTRUCTED = "EmbeddedNode", "Policy", "Topology"
_ONLY = {
    "Topology": ("changed", "check"),
    "Policy": ("load", "save", "shared_only", "probabilities", "act", "table"),
}
_WITHOUT_FIELDS = "Broker", "Topology"

Function = ast.FunctionDef | ast.AsyncFunctionDef


def page() -> str:
    names = sorted(dacnode.__all__, key=lambda name: (name[0].isupper(), name))
    index = ", ".join(f"[`{name}`](#{name.lower()})" for name in names)
    return "\n".join([_HEADING, index, "", *itertools.chain(*map(_entry, names))])


def _entry(name: str) -> Iterator[str]:
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(getattr(dacnode, name)))).body
    yield f"## {name}\n"
    if not isinstance(node, ast.ClassDef):
        yield from _function(name, node)
        return
    yield f"{ast.get_docstring(node) or UNDOCUMENTED}\n"
    if fields := list(_fields(node)) * (name not in _WITHOUT_FIELDS):
        yield from ("| Field | Type | Meaning |", "|---|---|---|", *fields, "")
    for member in node.body:
        if not isinstance(member, Function):
            continue
        if member.name == "__init__" and name not in _NOT_CONSTRUCTED:
            yield from _function(name, member, optional=True)
        elif not member.name.startswith("_") and member.name in _ONLY.get(name, [member.name]):
            yield from _function(f"{name}.{member.name}", member)


def _fields(node: ast.ClassDef) -> Iterator[str]:
    """A string after a field is its docstring."""
    for field, after in itertools.pairwise([*node.body, None]):
        if isinstance(field, ast.AnnAssign) and (name := ast.unparse(field.target))[0] != "_":
            meaning = after.value.value if isinstance(after, ast.Expr) else ""
            kind = ast.unparse(field.annotation).replace("|", r"\|")
            yield f"| `{name}` | `{kind}` | {' '.join(meaning.split())} |"


def _function(name: str, node: Function, optional: bool = False) -> Iterator[str]:
    node.args.args = [each for each in node.args.args if each.arg not in ("self", "cls")]
    returns = "" if optional else f" -> {ast.unparse(node.returns)}"
    arguments = ast.unparse(node.args).replace("=", " = ")
    call = f"{'async ' * isinstance(node, ast.AsyncFunctionDef)}{name}({arguments})"
    is_property = any("property" in ast.unparse(each) for each in node.decorator_list)
    signature = name + returns.replace(" ->", ":") if is_property else call + returns
    yield f"```text\n{textwrap.fill(signature, _LONGEST_LINE, subsequent_indent='    ')}\n```\n"
    if words := ast.get_docstring(node) or UNDOCUMENTED * (not optional):
        yield f"{words}\n"


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs/api.md").write_text(page())
