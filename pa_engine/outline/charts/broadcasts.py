"""When the broadcasts came, and how much the threshold matters."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pa_engine.analysis.analysis import Analysis
from pa_engine.network.kinds import SIDES
from pa_engine.outline.charts import base
from pa_engine.outline.charts.base import ACCENT, SIMULATION, THEORY, Chart
from pa_engine.outline.charts.offsets import OffsetScale, explain_marks
from pa_engine.outline.charts.timeline import delta_over_time
from pa_engine.outline.details import sweep_verdict
from pa_engine.outline.numbers import named, percent, when
from pa_engine.words import counted

_MOST_BURSTS = 200


def burst_timeline(analysis: Analysis) -> Chart:
    """The flagged bursts, under the full network's δ̂_in on the same time axis."""
    bursts, order = analysis.broadcasts.bursts, analysis.network.order
    if analysis.settings.since is not None or analysis.settings.until is not None:
        start, end = analysis.full.network.times_at(np.array(analysis.full.period) - [0, 1])
        bursts = bursts[(bursts["end"] >= start) & (bursts["start"] <= end)]
    above = delta_over_time(analysis.full, sides=("in",))
    if bursts.empty:
        return replace(above, name="broadcast-timeline")
    shown = bursts.nlargest(_MOST_BURSTS, "size")
    by_runs = analysis.settings.detector == "runs"
    noun, unit = ("run", "messages in a row") if by_runs else ("burst", "recipients")
    rows = zip(shown["node"], shown["size"], shown["start"].to_numpy(), strict=True)
    hover = [f"{named(name)}\n{size:,} {unit}\n{when(start, order)}" for name, size, start in rows]
    low, high = analysis.settings.threshold / 2, float(shown["size"].max()) * 1.5
    stems = base.rules("", shown["start"], low / 10, high, yaxis="y2")
    stems |= {
        "y": [y for size in shown["size"] for y in (low / 10, size, None)],
        "line": {"color": base.faded(ACCENT, 0.5), "width": 1.5},
    }
    heads = base.points(
        f"Flagged {noun}",
        shown["start"],
        shown["size"],
        ACCENT,
        hover,
        yaxis="y2",
        marker={"symbol": "diamond", "size": 8},
    )
    upper = above.figure.to_dict()
    drawn = base.figure(
        [*upper["data"], stems, heads],
        upper["layout"]["xaxis"] | {"anchor": "y2"},
        upper["layout"]["yaxis"] | {"domain": [0.45, 1]},
        height=440,
        yaxis2=base.log_axis("Run length" if by_runs else "Recipients", low, high, domain=[0, 0.38]),
    )
    top = shown.iloc[0]
    began = f"began {'on' if analysis.network.dated else 'at'} {when(top['start'], order)}"
    title = f"{counted(len(bursts), noun)} flagged; the largest, of {top['size']:,}, {began}"
    guide = f"Above, δ_in of the full network. Below, a mark for each {noun}. A spike over a tall mark is a broadcast."
    guide += f" The {_MOST_BURSTS} largest are drawn." if len(bursts) > _MOST_BURSTS else ""
    return Chart(
        "broadcast-timeline",
        title,
        guide,
        drawn,
        bursts,
    )


def sweep_offsets(sweep: pd.DataFrame, threshold: int) -> Chart:
    """Both δ̂ of the reduced network, against the threshold."""
    scale, x = OffsetScale.of([sweep], SIDES), sweep["threshold"].to_numpy()
    places = [f"Threshold {value:,}" for value in x]
    traces = [trace for side in SIDES for trace in scale.traces(sweep, x, side, places)]
    traces += [base.rules("Your threshold", [threshold], scale.low / 1e3, scale.high * 1e3), *explain_marks(traces)]
    drawn = base.figure(traces, _threshold_axis(sweep), scale.axis("δ, reduced network (log scale)"))
    guide = "Each dot refits without that threshold's broadcasters. Flat lines mean that the choice is safe."
    return Chart("threshold-sweep-delta", sweep_verdict(sweep, threshold), guide, drawn, sweep)


def sweep_removed(sweep: pd.DataFrame, threshold: int) -> Chart:
    """The broadcasters, and the share of the edges removed, against the threshold."""
    x, flagged, removed = sweep["threshold"], sweep["broadcasters"], sweep["share_removed"]
    hover = [
        f"Threshold {value:,}\n{counted(accounts, 'broadcaster')}\n{percent(share)} of edges removed"
        for value, accounts, share in zip(x, flagged, removed, strict=True)
    ]
    most = max(float(flagged.max()), 5)
    traces = [
        base.line("Edges removed", x, removed, THEORY, hover, mode="lines+markers"),
        base.line(
            "Broadcasters",
            x,
            np.maximum(flagged, 0.4),
            ACCENT,
            hover,
            mode="lines+markers",
            yaxis="y2",
            line={"dash": "dot"},
            marker={"symbol": "diamond"},
        ),
        base.rules("", [threshold], -1, 2, SIMULATION),
    ]
    drawn = base.figure(
        traces,
        _threshold_axis(sweep),
        base.axis("Share of edges removed", tickformat=".0%", range=[-0.04, 1.04]),
        yaxis2=base.log_axis(
            "Broadcasters (log scale)", 1, most, {0.4: "0"}, overlaying="y", side="right", showgrid=False
        ),
    )
    own = sweep[x == threshold].iloc[0]
    accounts, share = counted(own["broadcasters"], "broadcaster"), percent(own["share_removed"])
    title = f"At {threshold:,}: {accounts}, {share} of edges removed"
    guide = "A low threshold flags ordinary busy people too. The upright line is your threshold."
    return Chart("threshold-sweep-removed", title, guide, drawn, sweep[["threshold", "broadcasters", "share_removed"]])


def _threshold_axis(sweep: pd.DataFrame) -> dict[str, object]:
    thresholds = sweep["threshold"]
    return base.log_axis("Broadcast threshold (log scale)", thresholds.min(), thresholds.max(), {5: "5", 40: "40"})
