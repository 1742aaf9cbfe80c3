"""The page's frame and blocks. Arguments are text, unless they are called `markup`."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from dacnode.analysis.report.figures import Figure

BRAND = '<p class="brand">dacnode report</p>'
_HERE = Path(__file__).parent
_SCRIPTS = "vendor/echarts.js", "charts.js", "page.js"
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"

Tone = Literal["good", "bad", "plain"]
VERDICTS: dict[Tone, str] = {"good": "Yes", "bad": "No", "plain": "Not clearly"}


class Answer(NamedTuple):
    """One of the reader's questions, and the sentences that answer it."""

    question: str
    tone: Tone
    sentences: Sequence[str]


def document(
    title: str,
    subtitle: str,
    answers: Iterable[Answer],
    tiles: Mapping[str, str],
    markup: Iterable[str],
) -> str:
    figures = "".join(
        f"<div><dt>{escape(label)}</dt><dd>{escape(figure)}</dd></div>"
        for label, figure in tiles.items()
    )
    script = "\n".join((_HERE / name).read_text("utf-8") for name in _SCRIPTS)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<link rel="icon" href="data:,"><title>{escape(title)} · dacnode</title>
<style>{(_HERE / "page.css").read_text("utf-8")}</style></head><body>
<header>{BRAND}<h1>{escape(title)}</h1><p>{escape(subtitle)}</p>
<div class=answers>{"".join(map(_answer, answers))}</div><dl>{figures}</dl></header>
<main>{"".join(markup)}</main>
<script>{script}</script></body></html>
"""


def _answer(answer: Answer) -> str:
    lines = "".join(f"<li>{escape(sentence)}</li>" for sentence in answer.sentences)
    return f"<div class={answer.tone}><h2>{escape(answer.question)}</h2><ul>{lines}</ul></div>"


def card(title: str, caption: str, markup: str, wide: bool = False) -> str:
    return (
        f"<section{' class=wide' * wide}><h2>{escape(title)}</h2>"
        f"<p>{escape(caption)}</p>{markup}</section>\n"
    )


def drawn(figure: Figure) -> str:
    # With no `<` in it, no name can end the script element.
    data = msgspec.json.encode(figure).decode().replace("<", "\\u003c")
    return f'<figure><script type="application/json">{data}</script></figure>'


def side_by_side(figures: Iterable[Figure]) -> str:
    return f"<div class=panels>{''.join(map(drawn, figures))}</div>"


def notice(words: str) -> str:
    return f"<aside>{escape(words)}</aside>\n"


def table(head: Sequence[str], rows: Iterable[Sequence[str]], numbers: bool = True) -> str:
    """page.js sorts it by any column."""
    titles = "".join(f"<th><button>{escape(title)}</button></th>" for title in head)
    body = "".join(f"<tr>{''.join(f'<td>{escape(c)}</td>' for c in row)}</tr>" for row in rows)
    return (
        f"<div class=scroll><table{' class=numbers' * numbers}>"
        f"<thead><tr>{titles}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def keyed_table(rows: Sequence[Mapping[str, str]]) -> str:
    """With a column for each key that any row has."""
    head = list(dict.fromkeys(key for row in rows for key in row))
    return table(head, ([row.get(key, "–") for key in head] for row in rows))


def folded(title: str, markup: str) -> str:
    return f"<details><summary>{escape(title)}</summary>{markup}</details>"
