"""Does preferential attachment describe this network?"""

import streamlit as st

from pa_engine.analysis.sensitivity import robustness
from pa_engine.dashboard import elements
from pa_engine.dashboard.controls import choice
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.sections import show_no_order, show_overlays
from pa_engine.outline import tables
from pa_engine.outline.charts.timeline import deltas_over_time
from pa_engine.outline.details import made_with
from pa_engine.outline.findings import findings, sizes
from pa_engine.outline.glossary import DELTA
from pa_engine.outline.verdict import PERSPECTIVE, SNAPSHOT_CAVEAT, cautions, verdict

rerun = current()
source, analysis, part = rerun.source, rerun.analysis, rerun.part

elements.show_title(source.title, f"{source.description} {sizes(analysis)}".strip(), simulated=source.simulated)
elements.show_text(*cautions(analysis), kind="caution")
if not part.has_history:
    show_no_order(rerun, "Only the final degrees are analysed.")
elements.show_findings(findings(analysis))
elements.show_text(*verdict(analysis), kind="verdict")
if part.has_history and (tested := analysis.subject.envelope()) is not None and tested.rejected:
    st.page_link("pages/models.py", label="See why it misses, and what fits better", icon=":material/arrow_forward:")

if part.has_history:
    elements.show_charts(deltas_over_time(analysis, sides=("in",)))
    elements.show_text(f"What δ means. {DELTA}", kind="small")

elements.show_heading(f"Does the model reproduce the {part.name} network's degrees?", PERSPECTIVE)
show_overlays(rerun)
elements.show_terms("Degree", "Envelope", "p-value", "Misfit", "Limit law")

fits = tables.main_fits(analysis)
if part.has_history:
    elements.show_heading("Estimates", tables.INTERVALS_NOTE)
else:
    elements.show_heading("Estimates", f"{DELTA} {SNAPSHOT_CAVEAT}")
elements.show_table(
    tables.estimates_table(fits, model_intervals=part.has_history), "Estimates", tables.estimates_frame(fits)
)

if source.published:
    elements.show_heading("Beside the published figures", tables.PUBLISHED_NOTE.format(**source.published))
    elements.show_table(tables.published_table(analysis, source.published), "Published figures")

elements.show_heading("A referee's questions", "Do the estimates survive other reasonable choices?")
choice(st.toggle, "checks", "Refit under each choice")
if rerun.view.checks:
    checks = robustness(analysis)
    elements.show_table(tables.robustness_table(checks), "Robustness", checks)

elements.show_heading("Terms")
elements.show_terms(
    "Message",
    "Preferential attachment",
    "Broadcaster",
    "Run",
    "Reduced network",
    "Spike",
    "Change point",
    "Interval",
)
elements.show_text(made_with(analysis), kind="small")
