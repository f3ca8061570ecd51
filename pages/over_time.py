"""Is the mechanism steady?"""

import streamlit as st

from pa_engine.dashboard import elements
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.sections import is_empty, show_no_order
from pa_engine.dashboard.windows import show_story, show_window_charts
from pa_engine.network.kinds import SIDES
from pa_engine.outline.charts.timeline import deltas_over_time, shares_over_time
from pa_engine.outline.findings import scope, spike_story, stability
from pa_engine.outline.tables import stretches_table
from pa_engine.outline.verdict import cautions

rerun = current()
analysis, part = rerun.analysis, rerun.part
elements.show_page_title(
    "Over time", "Did the network always grow in the same way?", rerun.source, scope(rerun.analysis)
)

if not part.has_history:
    show_no_order(rerun, "Estimates over time need that order.")
else:
    elements.show_text(*cautions(analysis), kind="caution")
    elements.show_text(stability(part).text, spike_story(analysis), kind="verdict")
    show_window_charts(rerun, deltas_over_time(analysis))

    if not is_empty(part):
        elements.show_heading("What happened here?", "Click a dot in a δ chart above, or choose a window.")
        show_story(rerun)

        elements.show_heading(
            f"δ between the change points of the {part.name} network",
            "These do not depend on the window size.",
        )
        for column, side in zip(st.columns(2, gap="large"), SIDES, strict=True):
            with column:
                elements.show_table(
                    stretches_table(part.stretches(side), side), f"Stretches {side}", part.stretches(side)
                )

        elements.show_heading("How much of the growth comes from newcomers?")
        elements.show_charts(
            [shares_over_time(part, ("beta", "gamma")), shares_over_time(part, ("alpha", "xi", "rho"))]
        )
    elements.show_terms("Window", "Spike", "Change point", "Interval")
