"""The Nodes page's controls: the side, the horizon, the search, and tables that sort."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from pa_engine.analysis.nodes import side_on_show
from pa_engine.analysis.results import Results
from pa_engine.dashboard.controls import choice
from pa_engine.dashboard.downloads import table_download
from pa_engine.dashboard.elements import literal, show_text
from pa_engine.models.nodes.fitness import Fitness
from pa_engine.models.nodes.forecast import Forecast
from pa_engine.outline.glossary import capital
from pa_engine.outline.nodes import fitness_headings, forecast_headings
from pa_engine.outline.sections.nodes import origin_of
from pa_engine.settings import LONGEST_HORIZON

_ROWS = 500
_FORMATS = {"f": "%.2f", "i": "localized"}


def _side(results: Results) -> None:
    words, sides = results.words, results.network.sides
    if len(sides) > 1:
        names = {side: literal(capital(words[side].role.many)) for side in sides}
        shown = side_on_show(results.network, results.view)
        choice(st.segmented_control, "side", "Side", names, value=shown, required=True, label_visibility="collapsed")


def _horizon(results: Results) -> None:
    network, horizon = results.network, results.view.horizon
    time = f", or a time such as {'3 months' if network.dated else '5 units'}" * (network.order == "time")
    label = f"Horizon: a number of {literal(results.words.edge.many)}{time}"
    shown = "" if horizon is None else str(horizon)
    options = {"placeholder": "A tenth of the history", "max_chars": LONGEST_HORIZON, "width": 420}
    choice(st.text_input, "horizon", label, value=shown, **options)


def _node(results: Results) -> None:
    label = f"Name of {literal(results.words.node.a)}"
    ranked = next((each for each in (results.fitness, results.forecast) if isinstance(each, Fitness | Forecast)), None)
    hint = "Type it and press Enter" if ranked is None else f"Such as {ranked.nodes['node'].iloc[0]:.40}"
    choice(st.text_input, "node", label, value=results.view.node or "", placeholder=hint, width=420)


def _fitness_table(results: Results) -> None:
    if isinstance(fitted := results.fitness, Fitness):
        _sortable(results, fitted, "fitness-of-all", fitness_headings(fitted, results.words), "chosen")


def _forecast_table(results: Results) -> None:
    if isinstance(made := results.forecast, Forecast):
        _sortable(results, made, "forecast-of-all", forecast_headings(made, results.words), "degree")


def _sortable(results: Results, result: Fitness | Forecast, name: str, headings: dict[str, str], size: str) -> None:
    """The first nodes and the largest by the column `size`, with all of them to download."""
    nodes, noun = result.nodes, results.words[result.side].node
    largest = pd.Series(nodes[size].to_numpy()).nlargest(_ROWS).index
    shown = nodes.iloc[np.union1d(np.arange(min(_ROWS, len(nodes))), largest)]
    # A checkbox would ask to be clicked.
    shown = shown.assign(**{name: np.where(shown[name], "yes", "no") for name in shown.select_dtypes(bool).columns})
    columns = {
        column: st.column_config.NumberColumn(heading, format="%,.1f" if column == "expected" else _FORMATS[kind])
        if (kind := shown[column].dtype.kind) in _FORMATS
        else heading
        for column, heading in headings.items()
    }
    with st.container(gap="xsmall", key=f"sortable-{name}"):
        st.dataframe(shown, height=min(35 * len(shown) + 38, 318), hide_index=True, column_config=columns)
        if len(shown) < len(nodes):
            which = f"These are the first {_ROWS} and the {_ROWS} highest under “{headings[size]}”."
            show_text(f"Click a heading to sort. {which} The CSV has all {noun.count(len(nodes))}.", tone="small")
        table_download(partial(origin_of(results, result).beside, nodes), name)


CONTROLS: dict[str, Callable[[Results], object]] = {
    "fitness table": _fitness_table,
    "forecast table": _forecast_table,
    "horizon": _horizon,
    "node": _node,
    "side": _side,
}
