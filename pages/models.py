"""Why does it miss, and what fits better?"""

import streamlit as st

from pa_engine.checks.model_comparison import simulate_ladder
from pa_engine.dashboard import elements
from pa_engine.dashboard.controls import choice, overlay_controls
from pa_engine.dashboard.downloads import network_downloads
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.sections import show_no_order
from pa_engine.errors import InputError
from pa_engine.models.ladder.fitting import Ladder, fit_ladder
from pa_engine.network.kinds import SIDES
from pa_engine.network.period import whole
from pa_engine.outline import models as words
from pa_engine.outline.charts import models as charts
from pa_engine.outline.details import made_with
from pa_engine.render import markup
from pa_engine.settings import ladder_runs

rerun = current()
part = rerun.part.during(whole(rerun.part.network))
runs, workspace = ladder_runs(part.runs), part.workspace


def fit() -> Ladder:
    if report := workspace.reporter("Fitting the models"):
        report(0, 0)
    return fit_ladder(part.network, report)


def show_ladder(ladder: Ladder) -> None:
    period = "" if rerun.part.period == part.period else words.WHOLE_HISTORY
    elements.show_text(period, *words.cautions(ladder), kind="caution")
    verdict, simulations = st.empty(), ("ladder", runs, part.seed)
    if (part.key, simulations) not in workspace:
        with verdict:
            elements.show_text("The models are fitted. The verdict follows once they are simulated.", kind="note")

    st.html(markup.definitions({name: words.MODELS[name] for name in ladder.models}))

    elements.show_heading("Is attachment linear here?", words.ASSOCIATION)
    elements.show_charts(charts.attachment_charts(ladder))
    elements.show_text(*words.missing_curves(ladder), kind="note")
    if recency := charts.recency_charts(ladder):
        elements.show_heading("Popular, or just recently active?")
        elements.show_text(*(words.lean(ladder[side], side) for side in SIDES))
        elements.show_charts(recency)

    progress = workspace.reporter("Simulating the models")
    comparison = part.remember(
        simulations, lambda: simulate_ladder(ladder, runs, part.seed, workspace.executor, progress)
    )
    with verdict:
        elements.show_text(*words.verdict(comparison, part.name), kind="verdict")
    elements.show_heading("Which model does better?", words.SCORES_NOTE)
    elements.show_chart(charts.scores_chart(comparison))
    elements.show_table(words.scores_table(comparison), "Models")

    elements.show_heading("One model, close up")
    names, best = list(ladder.models), comparison.judgement.for_degrees or "paper"
    name = rerun.view.model if rerun.view.model in names else best
    choice(st.radio, "model", "Model", names, value=name, horizontal=True, label_visibility="collapsed")
    if runs:
        overlay_controls()
        elements.show_charts(
            charts.envelope_charts(comparison, name, rerun.view.overlay, limit_law=rerun.view.limit_law)
        )
    elements.show_text(words.SYNTHETIC, kind="small")
    synthetic = part.remember(("synthetic", name, part.seed), lambda: comparison.simulate(name, part.seed))
    network_downloads(synthetic, f"synthetic-{name}")

    elements.show_heading("Terms")
    st.html(markup.definitions(words.TERMS))
    elements.show_text(made_with(rerun.analysis.varied(runs=runs, since=None, until=None)), kind="small")


elements.show_page_title("Models", "Why does the paper's model miss, and what fits better?", rerun.source)
if not part.has_history:
    show_no_order(rerun, "Models can be compared only on a history.")
else:
    try:
        fitted = part.remember("ladder", fit)
    except InputError as error:
        elements.show_text(f"No models for the {part.name} network. {error}", kind="note")
    else:
        show_ladder(fitted)
