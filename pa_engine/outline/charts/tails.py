"""The Hill plot."""

import math

from pa_engine.analysis.network_analysis import NetworkAnalysis
from pa_engine.network.kinds import Side
from pa_engine.outline.charts import base
from pa_engine.outline.charts.base import ACCENT, SIDE_COLOURS, THEORY, Chart
from pa_engine.stats.tails import hill_plot


def hill_chart(part: NetworkAnalysis, side: Side) -> Chart | None:
    """Hill's exponent against the size of the tail, with the minimum-distance and the implied exponents.

    None if the tail is too small.
    """
    law, parameters = part.power_law(side), part.point_fit(part.estimator).parameters
    plot = hill_plot(part.degrees[side])
    if law is None or plot.empty:
        return None
    rows = zip(plot["nodes"], plot["degree"], plot["exponent"], strict=True)
    hover = [f"{nodes:,} nodes above degree {degree:,}\nExponent {value:.2f}" for nodes, degree, value in rows]
    low, high = min(plot["nodes"].min(), law.nodes) / 1.3, max(plot["nodes"].max(), law.nodes) * 1.3
    traces = [base.line("Hill", plot["nodes"], plot["exponent"], SIDE_COLOURS[side], hover)]
    implied = math.inf if parameters is None else parameters.tail_exponent(side)
    if implied < 3 * law.exponent:
        traces.append(
            base.line(
                f"Implied by the {'MLE' if part.has_history else 'snapshot'}",
                [low, high],
                [implied] * 2,
                THEORY,
                line={"dash": "dash"},
            )
        )
    chosen = [f"Exponent {law.exponent:.2f} from degree {law.start:,}"]
    traces.append(
        base.points(
            "Minimum distance",
            [law.nodes],
            [law.exponent],
            ACCENT,
            chosen,
            marker={"symbol": "diamond", "size": 12},
        )
    )
    drawn = base.figure(traces, base.log_axis("Nodes in the tail (log scale)", low, high), base.axis("Tail exponent"))
    title = f"The {side}-degrees' tail has an exponent near {law.exponent:.1f}"
    guide = "A power law shows as a flat stretch of the Hill curve. The lower the exponent, the heavier the tail."
    return Chart(f"hill-{side}-{part.name}", title, guide, drawn, plot)
