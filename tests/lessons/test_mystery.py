import os
import re
from dataclasses import replace

import numpy as np
import pytest

from pa_engine.analysis.analysis import Analysis
from pa_engine.errors import InputError
from pa_engine.lessons import codes
from pa_engine.lessons.charts import class_intervals
from pa_engine.lessons.codes import PRACTICE_CLASS_CODE as CODE
from pa_engine.lessons.codes import PRACTICE_TEACHER_CODE as TEACHER
from pa_engine.lessons.mystery import Truth, broadcaster_of, mystery_network, reveal, simulated_class
from pa_engine.lessons.slips import MOST_SLIPS, Slip, broadcaster_name, class_table, marks_table, pool
from pa_engine.render.plotly import figure
from pa_engine.settings import Settings

TRUTH = Truth.of(CODE)
RIGHT = {"holds_truth": True, "found_change": True, "found_broadcaster": True}


def class_code(number):
    return codes.class_code_of(codes._code(codes.digest(str(number)), 20))


def solved(student, code=CODE):
    network = mystery_network(code, student).network
    return Slip.of(code, student, network, broadcaster_of(code, student), Truth.of(code).change_step)


def test_only_the_teachers_own_code_reveals_the_truth():
    teacher, other = codes.new_teacher_code(), codes.new_teacher_code()
    code = codes.class_code_of(teacher)
    assert reveal(code.lower(), f" {teacher.replace('-', ' ')} ") == Truth.of(code)
    for wrong, message in ((other, "another class"), (code, "has 20 letters")):
        with pytest.raises(InputError, match=message):
            reveal(code, wrong)


def test_a_mistyped_code_is_refused_and_lookalikes_are_not_mistakes():
    assert codes.read_class_code("n6ns rO4l wIhc") == CODE
    for place in range(12):
        letters = list(CODE.replace("-", ""))
        letters[place] = "X"
        with pytest.raises(InputError, match="typing mistake"):
            codes.read_class_code("".join(letters))


def test_a_code_means_the_same_in_every_process():
    assert (CODE, TEACHER) == ("N6NS-R041-W1HC", "D7G3-R6EY-ZP82-H3MC-DS3E")
    assert (TRUTH.change_step, TRUTH.before.delta_in, TRUTH.after.delta_in) == (11_191, 1.44, 0.32)
    assert broadcaster_of(CODE, "Ann") == "user34604"


def test_a_network_goes_by_the_name_however_it_is_typed():
    names = ("Zoë O'Neil", "  zoe\u0308 o’neil ", "Zoe O'Neil", "किरण", "करण")
    hashes = [mystery_network(CODE, name).network.sha256 for name in names]
    assert hashes[0] == hashes[1]
    assert len(set(hashes)) == 4


def test_nothing_but_the_edges_tells_of_the_truth():
    sources = [mystery_network(class_code(number), f"student {number}") for number in range(30)]
    assert len({(source.name, source.title, source.description, source.published) for source in sources}) == 1
    ranks = []
    for number, source in enumerate(sources):
        names = source.network.labels
        assert names.is_unique
        assert names.str.fullmatch(r"user\d{5}").all()
        ranks.append((names < broadcaster_of(class_code(number), f"student {number}")).mean())
    assert min(ranks) < 0.2 < 0.8 < max(ranks)


def test_the_pages_find_the_change_and_the_broadcaster_at_default_settings():
    outcomes = []
    for number in range(int(os.environ.get("PA_ENGINE_MYSTERIES", 300))):
        code, student = class_code(number), f"student {number}"
        network = mystery_network(code, student).network
        analysis = Analysis.of(network, Settings())
        flagged, changes = analysis.broadcasts.accounts["node"], analysis.subject.stretches("in")["start"].iloc[1:]
        marks = Slip.of(code, student, network, flagged[0], int(max(changes, default=0))).marks(Truth.of(code))
        outcomes.append(marks | {"spike": bool(analysis.full.spikes), "alone": len(flagged) == 1 == len(changes)})
    rates = {name: float(np.mean([outcome[name] for outcome in outcomes])) for name in outcomes[0]}
    print(rates)
    assert rates["found_broadcaster"] == 1
    assert min(rates["spike"], rates["found_change"], rates["alone"]) > 0.96
    assert 0.92 < rates["holds_truth"] < 0.98


@pytest.mark.parametrize("student", ["Ann", "=1+1", "-x;=y", '@Bo, "Jr"', "<img src=x>", "李雷", "007", "'Ana"])
def test_a_slip_reads_back_as_the_same_students_and_holds_no_formula(student):
    slip = solved(student)
    content = slip.to_csv()
    assert not re.search(r'[,;]"?[=+@-]', content.decode())
    again = Slip.from_csv(content)
    assert replace(again, student=student) == slip
    assert again.marks(TRUTH)["found_broadcaster"]


def test_a_slip_that_a_spreadsheet_saved_again_still_reads():
    slip = solved("Ann")
    assert Slip.from_csv(slip.to_csv().replace(b",", b";").replace(b".", b",") + b"\r\n") == slip


def test_answers_are_marked_one_by_one():
    network = mystery_network(CODE, "Ann").network
    for typed in ("“User34604” ", "34604", broadcaster_name(CODE, "Ann", hidden=True)):
        assert Slip.of(CODE, "Ann", network, typed, 11_300).marks(TRUTH) == RIGHT
    early = Slip.of(CODE, "Ann", network, "user34604", 100).marks(TRUTH)
    assert early == RIGHT | {"holds_truth": False, "found_change": False}
    assert not Slip.of(CODE, "Ann", network, "node-1", 11_300).marks(TRUTH)["found_broadcaster"]


@pytest.mark.parametrize(
    ("broadcaster", "step", "message"),
    [("nobody", 9, "no account"), ("34604", 22_500, "too few"), ("34604", 22_355, "too few"), ("34604", -1, "from 0")],
)
def test_answers_that_give_no_interval_say_why(broadcaster, step, message):
    with pytest.raises(InputError, match=message):
        Slip.of(CODE, "Ann", mystery_network(CODE, "Ann").network, broadcaster, step)


def test_pooling_keeps_one_slip_a_student_and_names_what_it_leaves_out():
    ann, bo = solved("Ann"), solved("Bo")
    files = {
        "first.csv": replace(ann, change_step=5).to_csv(),
        "bo.csv": bo.to_csv(),
        "second.csv": replace(ann, student="ANN").to_csv(),
        "other.csv": solved("Cy", class_code(1)).to_csv(),
        "photo.png": bytes(range(256)),
        "empty.csv": b"",
        "short.csv": bo.to_csv()[:-16],
        "nan.csv": bo.to_csv().replace(str(bo.low).encode(), b"nan"),
        "large.csv": bo.to_csv() + b" " * 5_000,
    }
    slips, problems = pool(list(files.items()), CODE)
    assert slips == [replace(ann, student="ANN"), bo]
    assert all(name in problem for name, problem in zip(list(files)[2:], problems, strict=True))
    assert pool([("bo.csv", bo.to_csv())] * (MOST_SLIPS + 1), CODE)[0] == []


def test_the_pooled_chart_and_table_have_no_truth_until_it_is_given():
    slips = [solved("Ann"), replace(solved("<b>Bo</b>"), delta_in=1, low=0.9, high=1.1)]
    before = class_intervals(class_table(slips, None), None)
    assert not set(RIGHT) & set(before.table)
    assert "Truth" not in figure(before).to_json()
    after = class_intervals(class_table(slips, TRUTH), TRUTH.after.delta_in)
    assert after.title.endswith("0.32: 1 of 2")
    assert figure(after).to_dict()["data"][-1]["hovertext"][0].startswith("&lt;b&gt;Bo")
    assert marks_table(after.table)["Interval"].str.split().str[0].tolist() == ["Holds", "Misses"]


def test_a_simulated_class_holds_the_truth_about_19_times_in_20():
    table = simulated_class(TRUTH, 300)
    assert 0.92 < ((table["low"] <= 0.32) & (table["high"] >= 0.32)).mean() < 0.98
