"""Does preferential attachment describe this network?"""

import streamlit as st

from pa_engine.analysis.sensitivity import robustness
from pa_engine.charts.timeline import deltas_over_time
from pa_engine.dashboard import blocks
from pa_engine.dashboard.controls import choice
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.sections import show_no_order, show_overlays
from pa_engine.narrative import tables
from pa_engine.narrative.details import made_with
from pa_engine.narrative.findings import findings, sizes
from pa_engine.narrative.glossary import DELTA
from pa_engine.narrative.verdict import PERSPECTIVE, SNAPSHOT_CAVEAT, cautions, verdict

rerun = current()
source, analysis, part = rerun.source, rerun.analysis, rerun.part

blocks.show_title(source.title, f"{source.description} {sizes(analysis)}".strip(), simulated=source.simulated)
blocks.show_text(*cautions(analysis), kind="caution")
if not part.has_history:
    show_no_order(rerun, "Only the final degrees are analysed.")
blocks.show_findings(findings(analysis))
blocks.show_text(*verdict(analysis), kind="verdict")
if part.has_history and (tested := analysis.subject.envelope()) is not None and tested.rejected:
    st.page_link("pages/models.py", label="See why it misses, and what fits better", icon=":material/arrow_forward:")

if part.has_history:
    blocks.show_charts(deltas_over_time(analysis, sides=("in",)))
    blocks.show_text(f"What δ means. {DELTA}", kind="small")

blocks.show_heading(f"Does the model reproduce the {part.name} network's degrees?", PERSPECTIVE)
show_overlays(rerun)
blocks.show_terms("Degree", "Envelope", "p-value", "Misfit", "Limit law")

fits = tables.main_fits(analysis)
if part.has_history:
    blocks.show_heading("Estimates", tables.INTERVALS_NOTE)
else:
    blocks.show_heading("Estimates", f"{DELTA} {SNAPSHOT_CAVEAT}")
blocks.show_table(
    tables.estimates_table(fits, model_intervals=part.has_history), "Estimates", tables.estimates_frame(fits)
)

if source.published:
    blocks.show_heading("Beside the published figures", tables.PUBLISHED_NOTE.format(**source.published))
    blocks.show_table(tables.published_table(analysis, source.published), "Published figures")

blocks.show_heading("A referee's questions", "Do the estimates survive other reasonable choices?")
choice(st.toggle, "checks", "Refit under each choice")
if rerun.view.checks:
    checks = robustness(analysis)
    blocks.show_table(tables.robustness_table(checks), "Robustness", checks)

blocks.show_heading("Terms")
blocks.show_terms(
    "Message",
    "Preferential attachment",
    "Broadcaster",
    "Run",
    "Reduced network",
    "Spike",
    "Change point",
    "Interval",
)
blocks.show_text(made_with(analysis), kind="small")
