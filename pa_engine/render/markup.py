"""Plain text and tables as HTML, for the dashboard and the report. Everything is escaped here."""

import html
from collections.abc import Iterable, Mapping
from importlib.resources import files

import pandas as pd

CSS = files(__package__).joinpath("markup.css").read_text(encoding="utf-8")


def text(plain: str) -> str:
    """Plain text, with the sides of δ lowered."""
    return html.escape(plain, quote=False).replace("δ_in", "δ<sub>in</sub>").replace("δ_out", "δ<sub>out</sub>")


def element(tag: str, plain: str, kind: str = "") -> str:
    """Plain text in a tag, of class `pa-<kind>`."""
    attribute = f' class="pa-{kind}"' if kind else ""
    return f"<{tag}{attribute}>{text(plain)}</{tag}>"


def paragraphs(sentences: Iterable[str], kind: str) -> str:
    """A block of class `pa-<kind>`, with a paragraph for each sentence."""
    return f'<div class="pa-{kind}">{"".join(element("p", sentence) for sentence in sentences)}</div>'


def cards(contents: Iterable[tuple[str, str, str]]) -> str:
    """Cards side by side, each with a question, a headline and a text."""
    blocks = (
        f"<section>{element('p', question, 'question')}{element('p', head, 'headline')}{element('p', body)}</section>"
        for question, head, body in contents
    )
    return f'<div class="pa-cards">{"".join(blocks)}</div>'


def table(frame: pd.DataFrame, label: str, *, numeric: bool = True) -> str:
    """A table of text, with the first column as row headings. A cell's further lines are small print."""

    def cell(tag: str, content: object) -> str:
        first, *rest = str(content).split("\n")
        return f"<{tag}>{text(first)}{''.join(element('small', line) for line in rest)}</{tag.split()[0]}>"

    head = "".join(cell('th scope="col"', name) for name in frame.columns)
    rows = "".join(
        f"""<tr>{cell('th scope="row"', first)}{"".join(cell("td", value) for value in rest)}</tr>"""
        for first, *rest in frame.itertuples(index=False)
    )
    kind = "pa-table pa-numeric" if numeric else "pa-table"
    return (
        f'<div class="{kind}" role="region" tabindex="0" aria-label="{html.escape(label)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def definitions(terms: Mapping[str, str]) -> str:
    """Terms with a line on each."""
    rows = (f"<div>{element('dt', term)}{element('dd', meaning)}</div>" for term, meaning in terms.items())
    return f'<dl class="pa-terms">{"".join(rows)}</dl>'
