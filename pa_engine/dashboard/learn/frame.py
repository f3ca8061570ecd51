"""What all lessons share: the learner, the dials, the prediction, the formula and the way on."""

from functools import partial
from importlib.resources import files
from typing import Any

import streamlit as st

from pa_engine.analysis.datasets import Dataset
from pa_engine.dashboard.controls import mirror
from pa_engine.dashboard.downloads import network_downloads
from pa_engine.dashboard.elements import announcement, show
from pa_engine.dashboard.events import Open, Regrow
from pa_engine.dashboard.rerun import current, current_session
from pa_engine.dashboard.visit import VIEW
from pa_engine.lessons.course import LESSON, LESSONS
from pa_engine.lessons.dials import Dial, caption
from pa_engine.lessons.recipes import recipe_dials
from pa_engine.lessons.state import Learner
from pa_engine.network.pseudonyms import without_names
from pa_engine.outline.blocks import Title
from pa_engine.render import markup


def asset(name: str) -> str:
    """The text of a file of this package."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


_STYLE = f"<style>{asset('lessons.css')}</style>"


def dial(learner: Learner, widget: Any, which: Dial, *args: Any, **options: Any) -> None:
    """Draw any widget for a dial."""
    mirror(widget, which.name, learner[which], partial(_move, learner, which), which.label, *args, **options)


def _move(learner: Learner, which: Dial, value: object) -> None:
    learner.move(which, value)
    if which in recipe_dials(learner.lesson.name):
        regrow(learner)


def regrow(learner: Learner) -> None:
    """If the lesson's network has been opened in the analysis pages, have it follow the lesson."""
    if (key := learner.network_key()) is not None:
        current_session().send(Regrow(key))


def slider(learner: Learner, which: Dial) -> None:
    """Draw a dial as a slider."""
    dial(learner, st.select_slider, which, which.values, format_func=caption)


def counter(learner: Learner, which: Dial) -> None:
    """Draw a dial of whole numbers as a box with − and +."""
    dial(learner, st.number_input, which, which.values[0], which.values[-1], width=150)


def row() -> Any:
    """A row of controls, which wraps on a phone."""
    return st.container(horizontal=True, gap="medium", vertical_alignment="center", key="l_dials")


def show_opening(learner: Learner) -> None:
    """The page's title and the choice of lesson, then the lesson's heading and idea."""
    tabs = {name: f"{place} · {lesson.tab}" for place, (name, lesson) in enumerate(LESSONS.items(), 1)}
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="l_top"):
        show(Title("Learn", simulated=True))
        dial(learner, st.pills, LESSON, tabs, required=True, wrap=True, label_visibility="collapsed")
    note = announcement(learner.note, tone="note")
    learner.note, lesson = "", learner.lesson
    st.html(_STYLE + note + markup.element("h2", lesson.title, "heading") + markup.element("p", lesson.idea, "idea"))


def show_prediction(learner: Learner, *, settled: bool | None = None) -> None:
    """The question. An answer brings the task, and doing the task brings the feedback."""
    lesson = learner.lesson
    prediction, bet = lesson.prediction, learner[lesson.bet]
    if settled is None:
        settled = lesson.name in learner.done
    with st.container(key="l_prediction", gap="xsmall"):
        st.html(f'<p class="pa-ask"><span>Predict</span> {markup.text(prediction.question)}</p>')
        with st.container(horizontal=True, gap="xsmall"):
            for place, answer in enumerate(prediction.answers):
                st.button(
                    answer,
                    f"{lesson.bet.name}_{place}",
                    on_click=learner.commit,
                    args=(place,),
                    icon=":material/push_pin:" if place == bet else None,
                    disabled=bet not in (None, place),
                )
        if bet is None:
            line, kind = "Pick one before you move anything. There is no changing your mind.", "small"
        elif settled:
            line, kind = prediction.feedback(bet), "right" if bet == prediction.right else "wrong"
        else:
            line, kind = f"Now find out. {prediction.task}", "task"
        st.html(f'<div role="status">{markup.element("p", line, kind)}</div>')


def open_in_analysis(key: str, **choices: Any) -> None:
    """Leave for the Overview of a network."""
    current().session.send(Open(key, VIEW, choices))
    st.switch_page("pages/overview.py")


def show_network_actions(learner: Learner, source: Dataset, **choices: Any) -> None:
    """Open the lesson's network in the analysis pages, with these choices made, or save it."""
    with st.container(horizontal=True, key="l_actions"):
        if st.button("Open in the analysis pages", "l_open", icon=":material/query_stats:"):
            open_in_analysis(learner.network_key() or "", **choices)
        network = without_names(source.network) if current().visit.hidden else source.network
        network_downloads(network, f"{source.name}-network")


def show_formula(learner: Learner) -> None:
    """The mathematics, folded away. It is sent only once it is unfolded."""
    if (fold := st.expander("The formula", key="l_formula", on_change="rerun")).open:
        fold.markdown(learner.lesson.formula)
