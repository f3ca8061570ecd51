"""What can be learnt without the history, and how heavy are the tails?"""

from pa_engine.dashboard import elements
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.sections import show_overlays
from pa_engine.network.kinds import SIDES
from pa_engine.outline import tables
from pa_engine.outline.charts.tails import hill_chart
from pa_engine.outline.details import tail_verdict
from pa_engine.outline.findings import scope
from pa_engine.outline.verdict import SNAPSHOT_CAVEAT, fit_verdict

rerun = current()
part = rerun.part
elements.show_page_title(
    "Snapshot", "What do the final degrees tell, without the history?", rerun.source, scope(rerun.analysis)
)

elements.show_text(
    f"This is the snapshot fit of the {part.name} network. {fit_verdict(part, 'snapshot')}", kind="verdict"
)
show_overlays(rerun, "snapshot")

elements.show_heading(f"Estimates for the {part.name} network", SNAPSHOT_CAVEAT)
fits = {"From the snapshot": part.snapshot} | ({"From the history (MLE)": part.mle} if part.mle else {})
elements.show_table(tables.estimates_table(fits), "Snapshot estimates", tables.estimates_frame(fits))

elements.show_heading("How heavy are the tails?")
elements.show_charts([chart for side in SIDES if (chart := hill_chart(part, side))])
elements.show_text(*(tail_verdict(part, side) for side in SIDES), kind="note")
elements.show_terms("Snapshot", "MLE", "Tail exponent", "Envelope", "Misfit", "Limit law")
