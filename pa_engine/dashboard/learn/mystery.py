"""The mystery lesson: a student's side and the teacher's."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard.behaviour import save_in_browser
from pa_engine.dashboard.controls import drop_box, mirror
from pa_engine.dashboard.downloads import ICON
from pa_engine.dashboard.elements import announcement, show, show_or_hold_place, show_text
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.learn import frame
from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.visit import Upload
from pa_engine.errors import InputError
from pa_engine.lessons import codes, slips
from pa_engine.lessons.charts import class_intervals
from pa_engine.lessons.dials import ROLE
from pa_engine.lessons.mystery import (
    LONGEST_NAME,
    MOST_STEPS,
    Truth,
    mystery_network,
    read_student,
    reveal,
    simulated_class,
)
from pa_engine.lessons.slips import Slip
from pa_engine.lessons.state import CLASS, STUDENT, Learner
from pa_engine.outline.blocks import Heading, Table, Tone
from pa_engine.outline.charts.spec import Chart
from pa_engine.words import named

_TEACHER, _MADE, _PROBLEMS = "l_teacher", "l_made", "l_problems"
_BROADCASTER, _STEP = "l_broadcaster", "l_step"
_MOST_PROBLEMS = 10


def mystery(learner: Learner) -> None:
    """A mystery network."""
    code, code_problem = _attempt(codes.read_class_code, learner.typed.get(CLASS))
    truth, truth_problem = _attempt(reveal, code, learner.typed.get(_TEACHER))
    frame.show_prediction(learner, settled=truth is not None)
    roles = {"student": "I am a student", "teacher": "I am the teacher"}
    frame.dial(learner, st.segmented_control, ROLE, roles, required=True, label_visibility="collapsed")
    side = _student if learner[ROLE] == "student" else _teacher
    side(learner, code, code_problem, truth, truth_problem)


def _student(learner: Learner, code: str | None, code_problem: str, truth: Truth | None, truth_problem: str) -> None:
    student, name_problem = _attempt(read_student, learner.typed.get(STUDENT))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _text(learner, CLASS, "Class code", placeholder="From your teacher")
        _text(learner, STUDENT, "Your name", placeholder="Or a nickname that is yours alone")
        if code is None:
            practice = {CLASS: codes.PRACTICE_CLASS_CODE, STUDENT: learner.typed.get(STUDENT) or "Guest"}
            st.button("No class? Practise alone", "l_practise", on_click=_enter, args=(learner, practice))
    _show_status(code_problem, name_problem)
    if code is None or student is None:
        return
    show(
        Heading(
            "Investigate",
            "Open your network: the Broadcasts and Over time pages hold the clues. Then come back to Learn, which "
            "keeps what you have typed.",
        )
    )
    source = _network(code, student)
    frame.show_network_actions(learner, source)
    slip = _slip_form(learner, code, student, source)
    _ask_for_teachers_code(learner, code, truth_problem)
    if truth is not None:
        name = slips.broadcaster_name(code, student, hidden=current().visit.hidden)
        broadcaster = f"In your network the broadcaster is {named(name)}."
        show_text(f"{truth.describe()} {broadcaster}", slip.feedback(truth) if slip else "", tone="verdict")
        show(_simulated_class(truth))


def _slip_form(learner: Learner, code: str, student: str, source: Dataset) -> Slip | None:
    show(
        Heading(
            "Your answer slip",
            "Give the account and the exact step, and the engine works out your interval from them. It is a little "
            "narrower than the other pages’, which allow for bursts.",
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _text(learner, _BROADCASTER, "The broadcaster")
        _field(learner, st.number_input, _STEP, None, "Step of the change", 0, MOST_STEPS, width=260)
        # A download button's file is fixed before the tap, which may be the very thing that sends the last field.
        wanted = st.button("Download the slip", "l_slip", icon=ICON)
    slip, problem = _attempt(Slip.of, code, student, source.network, *map(learner.typed.get, (_BROADCASTER, _STEP)))
    problem = problem or "Give the broadcaster and the step first." * wanted
    _show_status(slip.describe() if slip else problem, tone="note" if slip else "problem")
    with st.container():
        if wanted and slip is not None:
            save_in_browser("slip-" + re.sub(r"\W+", "-", student).strip("-") + ".csv", slip.to_csv().decode())
    return slip


def _teacher(learner: Learner, code: str | None, code_problem: str, truth: Truth | None, truth_problem: str) -> None:
    def make() -> None:
        made = codes.new_teacher_code()
        learner.typed |= {_MADE: made, CLASS: codes.class_code_of(made), STUDENT: "", _TEACHER: ""}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        _text(learner, CLASS, "Class code", placeholder="Of a class that you made")
        if code is None:
            st.button("Make a new class", "l_make", on_click=make, icon=":material/add:")
    _show_status(code_problem)
    if code is None:
        return
    if (made := learner.typed.get(_MADE)) and codes.class_code_of(made) == code:
        show_text(
            f"Give the class its code, {code}. Save both codes now: the teacher’s code is only in this file, so that "
            "it stays off the projector, and it cannot be recovered.",
            tone="caution",
        )
        both = f"Class code: {code}\nTeacher's code (keep it until the end): {made}\n"
        st.download_button("Save both codes", both, f"class-{code}.txt", key="l_codes", on_click="ignore", icon=ICON)
    show(Heading("Pool the slips"))
    pooled = _pool(learner, code)
    _ask_for_teachers_code(learner, code, truth_problem)
    if truth is not None:
        show_text(truth.describe(), tone="verdict")
    if pooled:
        table = slips.class_table(pooled, truth)
        show(class_intervals(table, truth.after.delta_in if truth else None))
        if truth is not None:
            show(Table("Marks", slips.marks_table(table), table, numeric=False))
    elif truth is not None:
        show(_simulated_class(truth))


def _ask_for_teachers_code(learner: Learner, code: str, problem: str) -> None:
    practice = f"For the practice class, the teacher’s code is {codes.PRACTICE_TEACHER_CODE}."
    show(Heading("The truth", practice if code == codes.PRACTICE_CLASS_CODE else ""))
    _text(learner, _TEACHER, "Teacher’s code", placeholder="Once the slips are in")
    _show_status(problem)


def _pool(learner: Learner, code: str) -> list[Slip]:
    """The class's slips, with the means to add and to remove some."""

    def add(files: Sequence[Upload]) -> None:
        named_files = [(file.name, file.content) for file in files]
        learner.pools[code], problems = slips.pool(named_files, code, learner.pools.get(code, []))
        learner.typed[_PROBLEMS] = code, problems

    def keep(students: list[str]) -> None:
        learner.pools[code] = [slip for slip in learner.pools[code] if slip.student in students]
        learner.typed.pop(_PROBLEMS, None)

    drop_box("l_slips", "The students’ answer slips", add, accept_multiple_files=True, max_upload_size=1)
    of_class, problems = learner.typed.get(_PROBLEMS, (code, []))
    more = f"And {len(problems) - _MOST_PROBLEMS} more." if len(problems) > _MOST_PROBLEMS else ""
    _show_status(*[*problems[:_MOST_PROBLEMS], more] * (of_class == code))
    pooled = learner.pools.get(code, [])
    with st.container():
        if students := [slip.student for slip in pooled]:
            label = "Pooled slips: × removes one"
            mirror(st.multiselect, "l_pooled", students, keep, label, students, of=code, filter_mode=None, wrap=True)
    return pooled


def _network(code: str, student: str) -> Dataset:
    """A student's network is theirs alone, so it stays in their session."""
    if st.session_state.get("l_network", (None, None))[0] != (code, student):
        st.session_state["l_network"] = (code, student), mystery_network(code, student)
    source: Dataset = st.session_state["l_network"][1]
    return source


def _simulated_class(truth: Truth) -> Chart:
    table = Workspace(cache=host().cache).result(simulated_class, truth)
    return class_intervals(table, truth.after.delta_in, simulated=True)


def _attempt[Result](read: Callable[..., Result], *entries: Any) -> tuple[Result | None, str]:
    """What `read` makes of the entries, or why it makes nothing. Blank entries are no fault."""
    if any(entry in (None, "") for entry in entries):
        return None, ""
    try:
        return read(*entries), ""
    except InputError as error:
        return None, str(error)


def _enter(learner: Learner, fields: dict[str, Any]) -> None:
    """Fill in some fields. The network in the analysis pages follows the class and the name."""
    learner.typed |= fields
    if fields.keys() & {CLASS, STUDENT}:
        frame.regrow(learner)


def _field(learner: Learner, widget: Any, name: str, blank: Any, *args: Any, **options: Any) -> None:
    def changed(new: Any) -> None:
        _enter(learner, {name: new[: LONGEST_NAME + 1] if isinstance(new, str) else new})

    mirror(widget, name, learner.typed.get(name, blank), changed, *args, **options)


def _text(learner: Learner, name: str, label: str, **options: Any) -> None:
    _field(learner, st.text_input, name, "", label, max_chars=LONGEST_NAME, width=260, autocomplete="off", **options)


def _show_status(*lines: str, tone: Tone = "problem") -> None:
    show_or_hold_place(announcement(*lines, tone=tone))
