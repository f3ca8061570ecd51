"""The Hill plot."""

import math

from pa_engine.analysis.results import NetworkResults
from pa_engine.network import Side
from pa_engine.outline.charts.axes import log_axis
from pa_engine.outline.charts.palette import ACCENT, SIDE_COLOURS, THEORY
from pa_engine.outline.charts.spec import Axis, Chart, Line, Mark, Panel, Points
from pa_engine.outline.glossary import capital


def hill_chart(part: NetworkResults, side: Side) -> Chart | None:
    """Hill's exponent against the size of the tail, with the minimum-distance and the implied exponents.

    None if the tail is too small.
    """
    law, plot, parameters = part.power_laws[side], part.hill_plots[side], part.law(side)
    words = part.words[side]
    if law is None or plot.empty:
        return None
    rows = zip(plot["nodes"], plot["degree"], plot["exponent"], strict=True)
    hover = [
        f"{words.node.count(nodes)} above degree {degree:,}\nExponent {value:.2f}" for nodes, degree, value in rows
    ]
    low, high = min(plot["nodes"].min(), law.nodes) / 1.3, max(plot["nodes"].max(), law.nodes) * 1.3
    marks: list[Mark] = [Line(plot["nodes"], plot["exponent"], colour=SIDE_COLOURS[side], name="Hill", hover=hover)]
    implied = math.inf if parameters is None else parameters.tail_exponent(side)
    if implied < 3 * law.exponent:
        name = f"Implied by the {'MLE' if part.has_history else 'snapshot'}"
        marks.append(Line([low, high], [implied] * 2, dash="dash", colour=THEORY, name=name))
    hover = [f"Exponent {law.exponent:.2f} from degree {law.start:,}"]
    marks.append(
        Points([law.nodes], [law.exponent], "diamond", 12, colour=ACCENT, name="Minimum distance", hover=hover)
    )
    panel = Panel(
        log_axis(f"{capital(words.node.many)} in the tail (log scale)", low, high), Axis("Tail exponent"), marks
    )
    title = f"The tail of the {words.degree.many} has an exponent near {law.exponent:.1f}"
    guide = "A power law shows as a flat stretch of the Hill curve. The lower the exponent, the heavier the tail."
    return Chart(f"hill-{side}-{part.name}", title, guide, plot, [panel])
