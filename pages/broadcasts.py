"""Who broadcasts, when, and how much does the threshold matter?"""

from pa_engine.analysis.sensitivity import sweep_threshold
from pa_engine.checks.broadcasts.accounts import COARSE_TIMES
from pa_engine.dashboard import elements
from pa_engine.dashboard.controls import detector_controls
from pa_engine.dashboard.downloads import network_downloads
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.sections import show_no_order
from pa_engine.outline.charts.broadcasts import burst_timeline, sweep_offsets, sweep_removed
from pa_engine.outline.findings import distortion, scope, sizes
from pa_engine.outline.tables import broadcasters_table

LISTED = 100

rerun = current()
analysis, threshold = rerun.analysis, rerun.analysis.settings.threshold
elements.show_page_title(
    "Broadcasts", "Who writes to many at once, and what does that do to the fit?", rerun.source, scope(analysis)
)

if not analysis.full.has_history:
    show_no_order(rerun, "Broadcasts show only in that order.")
elif analysis.reduced is None:
    elements.show_text(COARSE_TIMES, kind="note")
else:
    finding, accounts = distortion(analysis), analysis.broadcasts.accounts
    elements.show_text(f"{finding.headline}. {finding.text}", kind="verdict")
    elements.show_chart(burst_timeline(analysis))

    if len(accounts):
        elements.show_heading(
            "The accounts" if len(accounts) <= LISTED else f"The first {LISTED} of {len(accounts):,} accounts",
            "“By chance” is the longest run that an account this busy could make without broadcasting.",
        )
        elements.show_table(broadcasters_table(accounts.head(LISTED), analysis.settings), "Broadcasters", accounts)

    elements.show_heading("The rule", sizes(analysis))
    detector_controls(rerun)
    network_downloads(analysis.reduced.network, "reduced-network")

    elements.show_heading("How much does the threshold matter?")
    sweep = sweep_threshold(analysis)
    elements.show_charts([sweep_offsets(sweep, threshold), sweep_removed(sweep, threshold)])
    elements.show_terms("Run", "Broadcaster", "Fan-out", "Reduced network", "Spike")
