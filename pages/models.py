"""Why does it miss, and what fits better?"""

import streamlit as st

from pa_engine import markup
from pa_engine.alternatives.compare import simulate_ladder
from pa_engine.alternatives.ladder import Ladder, fit_ladder
from pa_engine.charts import models as charts
from pa_engine.dashboard import blocks
from pa_engine.dashboard.controls import choice, overlay_controls
from pa_engine.dashboard.downloads import network_downloads
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.sections import show_no_order
from pa_engine.errors import InputError
from pa_engine.narrative import models as words
from pa_engine.narrative.details import made_with
from pa_engine.period import whole
from pa_engine.settings import ladder_runs
from pa_engine.sides import SIDES

rerun = current()
part = rerun.part.during(whole(rerun.part.network))
runs, workspace = ladder_runs(part.runs), part.workspace


def fit() -> Ladder:
    if report := workspace.reporter("Fitting the models"):
        report(0, 0)
    return fit_ladder(part.network, report)


def show_ladder(ladder: Ladder) -> None:
    period = "" if rerun.part.period == part.period else words.WHOLE_HISTORY
    blocks.show_text(period, *words.cautions(ladder), kind="caution")
    verdict, simulations = st.empty(), ("ladder", runs, part.seed)
    if (part.key, simulations) not in workspace:
        with verdict:
            blocks.show_text("The models are fitted. The verdict follows once they are simulated.", kind="note")

    st.html(markup.definitions({name: words.MODELS[name] for name in ladder.models}))

    blocks.show_heading("Is attachment linear here?", words.ASSOCIATION)
    blocks.show_charts(charts.attachment_charts(ladder))
    blocks.show_text(*words.missing_curves(ladder), kind="note")
    if recency := charts.recency_charts(ladder):
        blocks.show_heading("Popular, or just recently active?")
        blocks.show_text(*(words.lean(ladder[side], side) for side in SIDES))
        blocks.show_charts(recency)

    progress = workspace.reporter("Simulating the models")
    comparison = part.remember(
        simulations, lambda: simulate_ladder(ladder, runs, part.seed, workspace.executor, progress)
    )
    with verdict:
        blocks.show_text(*words.verdict(comparison, part.name), kind="verdict")
    blocks.show_heading("Which model does better?", words.SCORES_NOTE)
    blocks.show_chart(charts.scores_chart(comparison))
    blocks.show_table(words.scores_table(comparison), "Models")

    blocks.show_heading("One model, close up")
    names, best = list(ladder.models), comparison.judgement.for_degrees or "paper"
    name = rerun.view.model if rerun.view.model in names else best
    choice(st.radio, "model", "Model", names, value=name, horizontal=True, label_visibility="collapsed")
    if runs:
        overlay_controls()
        blocks.show_charts(charts.envelope_charts(comparison, name, rerun.view.overlay, limit_law=rerun.view.limit_law))
    blocks.show_text(words.SYNTHETIC, kind="small")
    synthetic = part.remember(("synthetic", name, part.seed), lambda: comparison.simulate(name, part.seed))
    network_downloads(synthetic, f"synthetic-{name}")

    blocks.show_heading("Terms")
    st.html(markup.definitions(words.TERMS))
    blocks.show_text(made_with(rerun.analysis.varied(runs=runs, since=None, until=None)), kind="small")


blocks.show_page_title("Models", "Why does the paper's model miss, and what fits better?", rerun.source)
if not part.has_history:
    show_no_order(rerun, "Models can be compared only on a history.")
else:
    try:
        fitted = part.remember("ladder", fit)
    except InputError as error:
        blocks.show_text(f"No models for the {part.name} network. {error}", kind="note")
    else:
        show_ladder(fitted)
