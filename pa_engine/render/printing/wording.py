"""A chart's texts outside a browser."""

import html
import re
from typing import Any

from pa_engine.outline.charts.base import Chart

# Unicode has these lowered and raised, so no text ever needs a typesetter that could take it for a formula.
_SHIFTED = {
    "sub": str.maketrans("inout0123456789", "ᵢₙₒᵤₜ₀₁₂₃₄₅₆₇₈₉"),
    "sup": str.maketrans("−-0123456789", "⁻⁻⁰¹²³⁴⁵⁶⁷⁸⁹"),
}


def label(marked_up: str) -> str:
    """A figure's text, which is HTML, as the characters to draw."""
    shifted = re.sub(r"<(sub|sup)>(.*?)</\1>", lambda found: found[2].translate(_SHIFTED[found[1]]), marked_up)
    return html.unescape(shifted.replace("<br>", "\n"))


def axis_title(axis: dict[str, Any]) -> str:
    """An axis's title, as HTML; empty if it has none."""
    return str(axis.get("title", {}).get("text", ""))


def caption(chart: Chart) -> str:
    """A draft caption in plain text: the finding, what the axes show, and how to read the marks."""
    layout = chart.figure.to_dict()["layout"]

    def titles(letter: str) -> str:
        found = (axis_title(layout[key]) for key in sorted(layout) if key.startswith(f"{letter}axis"))
        return html.unescape("; ".join(filter(None, found)).replace("<sub>", "_").replace("</sub>", ""))

    axes = [f"{name}: {named}" for name, named in (("Horizontal", titles("x")), ("Vertical", titles("y"))) if named]
    sentences = filter(None, (chart.title, *axes, chart.guide))
    return " ".join(sentence if sentence.endswith((".", "?")) else f"{sentence}." for sentence in sentences)
