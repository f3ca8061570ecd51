"""An outline's sections on a page, with a widget in the place of each control."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pa_engine.analysis.results import Results
from pa_engine.dashboard.controls import choice, detector_controls, overlay_controls
from pa_engine.dashboard.downloads import network_downloads
from pa_engine.dashboard.elements import show, show_text
from pa_engine.dashboard.rerun import current, current_visit
from pa_engine.outline.blocks import Control, Heading, Section
from pa_engine.outline.charts.spec import Chart
from pa_engine.outline.findings import sizes
from pa_engine.outline.models import SYNTHETIC
from pa_engine.outline.sections.ladder import model_on_show


def show_sections(*sections: Section, pick_windows: bool = False) -> None:
    """Draw each section as soon as its own results are in. With `pick_windows`, a click on a δ dot picks its window."""
    for section in sections:
        results = current().results(section.extras)
        for block in section.write(results):
            if isinstance(block, Control):
                _CONTROLS[block.name](results)
            else:
                show(block, _picking if pick_windows else lambda _: {})


def _picking(chart: Chart) -> dict[str, object]:
    return {"on_select": partial(_picked, chart.name), "selection_mode": "points"}


def _picked(chart: str) -> None:
    """Streamlit keeps the callback of every chart that it has drawn, so this one must not hold a run's results."""
    rows = [point["customdata"] for point in st.session_state[chart].selection.points if "customdata" in point]
    if rows:
        current_visit().choose(network=chart.rpartition("-")[2], story=int(rows[0]) + 1)


def _order(results: Results) -> None:
    visit = current_visit()
    if results.about.kind == "file" and visit.file is not None and visit.problem is None:
        st.button(
            "The rows are in time order", on_click=partial(visit.read_again, order="file"), icon=":material/sort:"
        )


def _window(results: Results) -> None:
    if results.story is not None:
        windows = len(results.charted.windows)
        show_text("Click a dot in a δ chart above, or choose a window.", tone="small")
        choice(st.number_input, "story", f"Window, of {windows:,}", 1, windows, value=results.story[0], width=200)


def _rule(results: Results) -> None:
    show(Heading("The rule", sizes(results)))
    detector_controls(current())
    network_downloads(results.parts[-1].network, "reduced-network")


def _model(results: Results) -> None:
    if results.models is not None:
        names, shown = list(results.models.scores), model_on_show(results.models, results.view)
        choice(st.radio, "model", "Model", names, value=shown, horizontal=True, label_visibility="collapsed")


def _synthetic(results: Results) -> None:
    if results.models is not None:
        name = model_on_show(results.models, results.view)
        show_text(SYNTHETIC, tone="small")
        network_downloads(current().part.synthetic(name), f"synthetic-{name}")


_CONTROLS: dict[str, Callable[[Results], object]] = {
    "checks": lambda _: choice(st.toggle, "checks", "Refit under each choice"),
    "model": _model,
    "order": _order,
    "overlay": lambda _: overlay_controls(),
    "rule": _rule,
    "see models": lambda _: st.page_link(
        "pages/models.py", label="See why it misses, and what fits better", icon=":material/arrow_forward:"
    ),
    "synthetic": _synthetic,
    "window": _window,
}
