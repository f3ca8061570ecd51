"""When the broadcasts came, and how much the threshold matters."""

from dataclasses import replace

import pandas as pd

from pa_engine.analysis.results import Results
from pa_engine.analysis.vocabulary import Noun
from pa_engine.network import SIDES, delta_name
from pa_engine.outline.charts.axes import ZERO, Spans, log_axis, place_counts
from pa_engine.outline.charts.offsets import OffsetScale, status_legend
from pa_engine.outline.charts.palette import ACCENT, SIMULATION, THEORY
from pa_engine.outline.charts.spec import Axis, Bars, Chart, Line, Panel, Points, Rules
from pa_engine.outline.charts.timeline import delta_over_time
from pa_engine.outline.distortion import sweep_verdict
from pa_engine.outline.glossary import SYMBOLS, capital
from pa_engine.outline.numbers import percent, when
from pa_engine.outline.origin import Origin
from pa_engine.words import counted, named

_MOST_BURSTS = 200


def burst_timeline(results: Results) -> Chart:
    """The flagged bursts, under the full network's δ̂ on the same time axis."""
    bursts, settings, full = results.scored_broadcasts.bursts, results.settings, results.full
    side, order = full.sides[0], full.network.order
    origin, reached = Origin.of(results, full), results.words["in"].role.many
    deltas = delta_over_time(full, sides=[side])
    if bursts.empty:
        return replace(deltas, name="broadcast-timeline").of_origin(origin)
    shown, by_runs = bursts.nlargest(_MOST_BURSTS, "size"), settings.detector == "runs"
    noun, unit = ("run", f"{results.words.edge.many} in a row") if by_runs else ("burst", reached)
    starts, sizes = shown["start"].to_numpy(), shown["size"].to_numpy()
    rows = zip(shown["node"], sizes, starts, strict=True)
    hover = [f"{named(name)}\n{size:,} {unit}\n{when(start, order)}" for name, size, start in rows]
    low, (above,) = settings.threshold / 2, deltas.panels
    stems = Bars(starts, low / 10, sizes, width=1.5, colour=ACCENT, opacity=0.5)
    heads = Points(starts, sizes, "diamond", 8, colour=ACCENT, name=f"Flagged {noun}", hover=hover)
    y = log_axis("Run length" if by_runs else capital(reached), low, sizes[0] * 1.5)
    below = Panel(above.x, y, [stems, heads], size=0.69)
    began = f"began {'on' if full.network.dated else 'at'} {when(starts[0], order)}"
    title = f"{counted(len(bursts), noun)} flagged; the largest, of {sizes[0]:,}, {began}"
    guide = (
        f"Above, {SYMBOLS[delta_name(side)]} of the full network. Below, a mark for each {noun}. "
        "A spike over a tall mark is a broadcast."
    )
    guide += f" The {_MOST_BURSTS} largest are drawn." if len(bursts) > _MOST_BURSTS else ""
    return Chart("broadcast-timeline", title, guide, bursts, [above, below], height=440).of_origin(origin)


def sweep_offsets(sweep: pd.DataFrame, threshold: int) -> Chart:
    """Each side's δ̂ in the reduced network, against the threshold."""
    sides, x = [side for side in SIDES if delta_name(side) in sweep], sweep["threshold"].to_numpy()
    scale, headings = OffsetScale.of([sweep], sides), [f"Threshold {value:,}" for value in x]
    marks = [mark for side in sides for mark in scale.marks(sweep, Spans(x, x), side, headings)]
    marks += [Rules([threshold], colour=SIMULATION, name=f"Threshold of {threshold:,}"), *status_legend(marks)]
    panel = Panel(_threshold_axis(sweep), scale.axis("δ, reduced network"), marks)
    guide = "Each dot refits without that threshold's broadcasters. Flat lines mean that the choice is safe."
    return Chart("threshold-sweep-delta", sweep_verdict(sweep, threshold), guide, sweep, [panel])


def sweep_removed(sweep: pd.DataFrame, threshold: int, edge: Noun) -> Chart:
    """The broadcasters, and the share of the edges removed, against the threshold."""
    table = sweep[["threshold", "broadcasters", "share_removed"]]
    x, flagged, removed = (table[column] for column in table)
    hover = [
        f"Threshold {value:,}\n{counted(accounts, 'broadcaster')}\n{percent(share)} of {edge.many} removed"
        for value, accounts, share in zip(x, flagged, removed, strict=True)
    ]
    shares = Line(x, removed, size=6, colour=THEORY, name=f"{capital(edge.many)} removed", hover=hover)
    counts = Line(
        x, place_counts(flagged), dash="dot", symbol="diamond", size=6, colour=ACCENT, name="Broadcasters", hover=hover
    )
    x_axis, left = _threshold_axis(sweep), Axis(f"Share of {edge.many} removed", (-0.04, 1.04), percent=True)
    right = log_axis("Broadcasters (log scale)", 1, max(flagged.max(), 5), {ZERO: "0"})
    panels = [
        Panel(x_axis, left, [shares, Rules([threshold], colour=SIMULATION)]),
        Panel(x_axis, replace(right, grid=False), [counts]),
    ]
    own = sweep[x == threshold].iloc[0]
    accounts, share = counted(own["broadcasters"], "broadcaster"), percent(own["share_removed"])
    title = f"At {threshold:,}: {accounts}, {share} of {edge.many} removed"
    guide = "A low threshold flags those that are merely busy, too. The upright line is the threshold in use."
    return Chart("threshold-sweep-removed", title, guide, table, panels, "overlaid")


def _threshold_axis(sweep: pd.DataFrame) -> Axis:
    thresholds = sweep["threshold"]
    return log_axis("Broadcast threshold (log scale)", thresholds.min(), thresholds.max(), {5: "5", 40: "40"})
