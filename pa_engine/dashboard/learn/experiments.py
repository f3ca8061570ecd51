"""The first four lessons: the dials, and what they move."""

import streamlit as st

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.results import Results
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard.elements import show
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.learn import frame
from pa_engine.lessons import charts, dials, networks
from pa_engine.lessons.likelihood import Curve, repeated_estimates
from pa_engine.lessons.readings import threshold_findings
from pa_engine.lessons.recipes import recipe_dials
from pa_engine.lessons.state import Learner
from pa_engine.network import SIDES
from pa_engine.outline.blocks import Cards, Row
from pa_engine.outline.charts.palette import ACCENT, SIDE_COLOURS
from pa_engine.outline.charts.timeline import delta_over_time
from pa_engine.settings import Settings

_PLAYER = {kind: frame.asset(f"player.{kind}") for kind in ("html", "css", "js")}


def grow(learner: Learner) -> None:
    """Grow a network. The browser gets the whole history once, and plays it on its own."""
    frame.show_prediction(learner)
    with frame.row():
        frame.slider(learner, dials.GROW_DELTA)
        frame.counter(learner, dials.GROW_SEED)
    parameters, source = networks.small_network(learner[dials.GROW_DELTA], learner[dials.GROW_SEED])
    player = st.components.v2.component("growth_player", html=_PLAYER["html"], css=_PLAYER["css"], js=_PLAYER["js"])
    player(
        key="l_player", data=networks.film(parameters, source.network) | {"colours": SIDE_COLOURS | {"latest": ACCENT}}
    )
    frame.show_network_actions(learner, source)


def law(learner: Learner) -> None:
    """From a rule to a power law."""
    frame.show_prediction(learner)
    with frame.row():
        for share in dials.SHARES:
            frame.dial(learner, st.slider, share, share.values[0], share.values[-1], format="%d%%")
        frame.slider(learner, dials.DELTA_IN)
        frame.slider(learner, dials.DELTA_OUT)
    parameters, source = networks.from_rule(*(learner[dial] for dial in recipe_dials("law")))
    show(Row([charts.power_law(source.network, parameters, side) for side in SIDES]))
    frame.show_network_actions(learner, source)
    label = "Know the Barabási–Albert model? It is this rule without directions: open an example"
    if st.button(label, "l_undirected", type="tertiary", icon=":material/arrow_forward:", wrap=True):
        frame.open_in_analysis("example:barabasi-albert")


def find(learner: Learner) -> None:
    """Find δ."""
    frame.show_prediction(learner)
    with frame.row():
        frame.slider(learner, dials.GUESS)
        frame.slider(learner, dials.EDGES)
        frame.counter(learner, dials.FIND_SEED)
        frame.dial(learner, st.toggle, dials.ANSWER)
    edges, seed, answer = learner[dials.EDGES], learner[dials.FIND_SEED], learner[dials.ANSWER]
    shared = Workspace(cache=host().cache)
    curve = shared.result(Curve.of, edges, seed)
    shown = [charts.likelihood(curve, learner[dials.GUESS], answer=answer)]
    if answer:
        shown.append(charts.sampling_distributions(shared.result(repeated_estimates, edges), edges))
    show(Row(shown))
    frame.show_network_actions(learner, curve.source)


def spot(learner: Learner) -> None:
    """Spot the broadcast."""
    frame.show_prediction(learner)
    with frame.row():
        frame.slider(learner, dials.BROADCAST)
        frame.slider(learner, dials.RUN)
    size, threshold, shared = learner[dials.BROADCAST], learner[dials.RUN], Workspace(cache=host().cache)
    source = shared.result(networks.with_broadcast, size)
    results = Results.of(Analysis.of(source.network, Settings(threshold=threshold, runs=0), shared))
    parts = [results.full, results.reduced or results.full]
    show(Row([delta_over_time(part, parts, ("in",)) for part in parts]))
    show(Cards(threshold_findings(results, size)))
    frame.show_network_actions(learner, source, threshold=threshold)
