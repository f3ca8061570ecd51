"""Networks side by side: their estimates, and their degrees."""

import textwrap
from dataclasses import replace
from itertools import cycle

import numpy as np
import pandas as pd

from pa_engine.analysis.contrast import Contrast, Measure
from pa_engine.outline.charts.axes import log_axis
from pa_engine.outline.charts.palette import Colour
from pa_engine.outline.charts.spec import Axis, Bars, Chart, Dash, Line, Mark, Panel, Points
from pa_engine.outline.contrast import HEADINGS, headline, origin, shown
from pa_engine.stats import Interval

_CHARTED: tuple[Measure, ...] = ("share", "theta", "concentration")
_DASHES: tuple[Dash, ...] = ("solid", "dash", "dashdot", "dot")
_LONGEST_LABEL = 28
_LONGEST_LINE = 17  # of a name beside the panels, in the one column of a journal


def estimates_chart(contrast: Contrast) -> Chart:
    """A panel for each measure that is tested for some pair, and a row for each network."""
    networks = contrast.networks
    rows = Axis("", (len(networks) - 0.5, -0.5), ticks={row: _lines(each.name) for row, each in enumerate(networks)})
    charted = [name for name in _CHARTED if name in set(contrast.differences["measure"])]
    panels = []
    for name in charted or _CHARTED[:1]:
        marks: list[Mark] = []
        for row, (each, colour) in enumerate(zip(networks, cycle(Colour))):
            measure = each.measures[name]
            marks.append(Bars([row], [measure.low], [measure.high], horizontal=True, colour=colour))
            hover = [f"{each.name}\n{HEADINGS[name]}: {' '.join(shown(name, measure))}"]
            marks.append(Points([measure.value], [row], size=9, colour=colour, hover=hover))
        panels.append(Panel(_axis(name, [each.measures[name] for each in networks]), rows, marks))
    guide = "Bars are each one's own 95% interval; the test of a difference is stricter."
    table, height = contrast.beside(contrast.summary.reset_index()), 130 + 36 * len(networks)
    return Chart("side-by-side", headline(contrast), guide, table, panels, "columns", height, origin(contrast))


def _axis(name: Measure, measures: list[Interval]) -> Axis:
    """It leaves a margin, so that no bar seems to run off it, and has few ticks, as a panel can be narrow."""
    ends = [end for each in measures for end in (each.value, each.low, each.high) if np.isfinite(end)]
    axis = Axis(HEADINGS[name], percent=name != "theta", grid=True)
    if not (span := float(np.ptp(ends)) if ends else 0):
        return axis
    steps = 10 ** np.floor(np.log10(span / 3.5)) * np.array([1, 2, 2.5, 5, 10])
    limits = (min(ends) - 0.08 * span, max(ends) + 0.08 * span)
    return replace(axis, limits=limits, step=float(steps[steps >= span / 3.5][0]))


def degrees_chart(contrast: Contrast) -> Chart:
    """Each network's share of nodes with at least each degree. A period counts only its own edges."""
    marks: list[Mark] = []
    tables = []
    for each, colour, dash in zip(contrast.networks, cycle(Colour), cycle(_DASHES)):
        degrees = np.unique(np.geomspace(1, max(each.degrees.largest(), 1), 60).round())
        shares = each.degrees.tail(degrees)
        marks.append(
            Line(degrees, np.where(shares > 0, shares, np.nan), dash=dash, colour=colour, name=_label(each.name))
        )
        about = {"simulated": each.simulated, "network": each.network}
        tables.append(pd.DataFrame({"name": each.name, "degree": degrees.astype(int), "share": shares, **about}))
    table, top = pd.concat(tables, ignore_index=True), max(contrast.networks, key=lambda each: each.degrees.largest())
    x = log_axis("Degree, on the side that is chosen", 1, max(top.degrees.largest(), 5))
    y = log_axis("Share with this degree or more", 0.5 / max(each.degrees.nodes + 1 for each in contrast.networks), 1)
    title = f"The highest degree, {top.degrees.largest():,}, is in “{_label(top.name)}”"
    guide = "A flatter line is a heavier tail; a larger network reaches further."
    if any(each.later for each in contrast.networks):
        guide += " A period counts only its own edges, so a later one can look lighter even where nothing changed."
    return Chart(
        "side-by-side-degrees", title, guide, contrast.beside(table), [Panel(x, y, marks)], origin=origin(contrast)
    )


def _lines(name: str) -> str:
    """A name in short lines, which break only at its spaces."""
    lines = textwrap.wrap(_label(name), _LONGEST_LINE, break_long_words=False, break_on_hyphens=False)
    return "\n".join(_label(line, _LONGEST_LINE) for line in lines)


def _label(name: str, longest: int = _LONGEST_LABEL) -> str:
    """A name that fits an axis. Its end is kept, since that is where files' names differ."""
    start = longest // 3
    return name if len(name) <= longest else f"{name[:start]}…{name[start + 1 - longest :]}"
