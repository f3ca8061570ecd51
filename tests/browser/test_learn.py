import io
import re

import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.lessons.codes import PRACTICE_CLASS_CODE, PRACTICE_TEACHER_CODE, class_code_of, new_teacher_code
from pa_engine.lessons.course import LESSONS
from pa_engine.lessons.mystery import Truth, broadcaster_of
from pa_engine.lessons.networks import small_network
from pa_engine.lessons.slips import Slip

OPEN = "Open in the analysis pages"
HOSTILE = "=<img src=//x.invalid/a> ![b](//x.invalid/b)"


def press(visitor, button):
    with visitor.rerunning() as page:
        page.get_by_role("button", name=button).press("Enter")
    return visitor


def enter(visitor, label, text):
    with visitor.rerunning() as page:
        page.get_by_label(label, exact=True).fill(text)
        page.get_by_label(label, exact=True).press("Enter")
    return visitor


def chances(page):
    """The player's table: each account's chance, in percent."""
    rows = [row.split() for row in page.locator(".player tbody tr:visible").all_inner_texts()]
    return [float(chance.rstrip("%")) for _, _, chance in sorted(rows, key=lambda row: int(row[0]))]


def test_grow_a_network(visit, hosted):
    visitor = visit(hosted).open("learn")
    page, network = visitor.page, small_network(1, 1)[1].network
    assert "Now find out" in press(visitor, "It gets a few messages").text
    first, second = (page.locator(".nodes circle").nth(node).bounding_box() for node in (0, 1))
    assert first["x"] + first["width"] < second["x"]
    places = "dots => dots.map(dot => dot.getAttribute('transform'))"
    before, last_run = page.locator(".nodes > g").evaluate_all(places), page.evaluate("window.lastBusy")
    for _ in range(13):
        page.get_by_role("button", name="Step", exact=True).press("Enter")
    ends = [network.sources[:14].tolist(), network.targets[:14].tolist()]
    weight = 13 + len({*ends[0][:13], *ends[1][:13]})
    sender, recipient = (f"account {e[13]} (drawn with chance {(e[:13].count(e[13]) + 1) / weight:.1%})" for e in ends)
    assert page.locator(".story").inner_text() == f"β: {sender} writes to {recipient}."
    assert page.locator(".kinds [aria-current=true]").inner_text().startswith("β = 0.5")
    page.get_by_role("slider", name="Messages so far").fill("290")
    page.get_by_role("button", name="Play").press("Space")
    page.get_by_text("300 of 300").wait_for()
    for side, name in (("in", "recipient"), ("out", "sender")):
        page.get_by_role("radio", name=name).press("Space")
        assert chances(page) == pytest.approx(100 * (network.degrees(side) + 1) / (300 + network.nodes), abs=0.051)
    assert page.locator(".nodes > g").evaluate_all(places) == before
    assert len(set(before)) == network.nodes
    assert page.evaluate("window.lastBusy") == last_run

    assert "Not quite: it never gets a message" in visitor.slide("Head start δ of each recipient", "Home").text
    page.get_by_role("radio", name="recipient").press("Space")
    bare = np.count_nonzero(small_network(0, 1)[1].network.degrees("in") == 0)
    assert page.locator(".hollow").count() == chances(page).count(0) == bare
    visitor.slide("Head start δ of each recipient", "End")
    assert set(chances(page)) == {round(100 / network.nodes, 2)}
    assert pa.read(io.BytesIO(visitor.download("Lesson network, CSV"))).edges == 300
    assert "has 300 messages" in press(visitor, OPEN).text
    assert "l_grow_delta=inf" in visitor.go("Learn").page.url
    assert page.locator(".player .count").inner_text() == "300 of 300"


def test_from_a_rule_to_a_power_law(visit, hosted):
    visitor = press(visit(hosted).open("learn").click("2 · Power law"), "It gets fewer messages")
    assert "Received: tail exponent 2.88" in visitor.text
    assert "Received: tail exponent 3.50" in visitor.slide("Head start δ of each recipient", "ArrowRight").text
    assert "You called it" not in visitor.slide("Head start δ of each recipient", "ArrowRight").text
    assert "You called it" in visitor.slide("Head start δ of each recipient", "ArrowRight").text
    visitor.slide("β: no newcomer", "End")
    shares = [visitor.page.get_by_role("slider", name=f"{symbol}:").input_value() for symbol in "αβγ"]
    assert shares == ["1", "98", "1"]
    assert visit(hosted).open(visitor.page.url.removeprefix(f"{hosted.url}/")).charts == visitor.charts
    assert visitor.page.locator(".katex").count() == 0
    visitor.click("The formula").page.locator(".katex-display").wait_for()
    assert "α = 0.01, β = 0.98, γ = 0.01, δin = 10" in press(visitor, OPEN).text


def test_find_delta(visit, hosted):
    visitor = press(visit(hosted).open("learn?l_lesson=find&l_edges=1000000000&l_guess=3.0"), "It halves")
    assert "l_edges" not in visitor.page.url
    assert "Cold" in visitor.slide("Your guess at δ", "End").text
    assert "Truth" not in [trace["name"] for trace in visitor.charts[0]]
    errors = [re.search(r"Typical error: ([\d.]+)", visitor.click("Show the answer").text)[1]]
    assert "You called it" not in visitor.text
    errors.append(re.search(r"Typical error: ([\d.]+)", visitor.slide("Messages seen", "ArrowRight").text)[1])
    assert float(errors[0]) / float(errors[1]) == pytest.approx(2, abs=0.3)
    assert "You called it" in visitor.text
    assert "4,000" in press(visitor, OPEN).text
    assert "δin = 2" not in visitor.text


def test_spot_the_broadcast(visit, hosted):
    visitor = visit(hosted).open("learn?l_lesson=spot&l_size=lots")
    assert "value for l_size makes no sense" in visitor.text
    assert "No bot yet" in press(visitor, "It shoots up").text
    visitor.slide("Messages in the broadcast", "End")
    for phrase in ("You called it", "Caught", "Full network: δin spikes", "no spike"):
        assert phrase in visitor.text
    assert "wrongly flagged" in visitor.slide("Flag a run of at least", "Home").text
    assert "Reduced network: δin spikes" in visitor.slide("Flag a run of at least", "End").text
    assert press(visitor, OPEN).page.get_by_role("slider", name="Broadcast threshold").input_value() == "5000"
    assert "is a window of 1,000 messages" in visitor.go("Over time").text
    assert "Barabási" in press(visitor.go("Learn").click("2 · Power law"), "Barabási–Albert").network


def test_a_class_solves_a_mystery_and_the_teacher_pools_it_on_another_server(visit, hosted, local):
    teacher = press(visit(local).open("learn?l_lesson=mystery&l_role=teacher"), "Make a new class")
    made, secret = re.findall(r": (\S+)", teacher.download("Save both codes").decode())
    assert made in teacher.page.url
    assert secret not in teacher.page.content() + teacher.page.url
    assert "went from" in enter(teacher, "Teacher’s code", secret).text

    # A new class is random, so the rest is played with a known one.
    code, truth = PRACTICE_CLASS_CODE, Truth.of(PRACTICE_CLASS_CODE)
    student = press(visit(hosted).open("learn?l_lesson=mystery"), "About 2")
    assert "typing mistake" in enter(student, "Class code", f"X{code[1:]}").text
    enter(enter(student, "Class code", code.lower()), "Your name", HOSTILE)
    assert "Mystery network" in press(student, OPEN).text
    broadcaster = re.search(r"“(user\d+)” sent", student.go("Broadcasts").text)[1]
    step = re.search(r"Around step ([\d,]+)", student.go("Over time").text)[1]
    assert broadcaster == broadcaster_of(code, HOSTILE)
    enter(enter(student.go("Learn"), "The broadcaster", broadcaster), "Step of the change", step.replace(",", ""))
    slip = student.download("Download the slip")
    assert b",'=<img" in slip
    assert "went from" not in student.text
    assert "another class" in enter(student, "Teacher’s code", secret).text
    enter(student, "Teacher’s code", PRACTICE_TEACHER_CODE)
    for phrase in ("went from 1.44 to 0.32", "You found the broadcaster. You found the change", "You called it"):
        assert phrase in student.text
    assert set(student.query) == {"data", "l_lesson", "l_mystery_bet", "l_class", "l_student"}
    assert PRACTICE_TEACHER_CODE not in student.page.url

    def hand_in(files, expected):
        uploads = [{"name": name, "mimeType": "text/csv", "buffer": content} for name, content in files.items()]
        page.locator(".st-key-l_slips input[type=file]").set_input_files(uploads)
        page.get_by_text(expected).wait_for()
        teacher.settle()

    page = enter(teacher, "Class code", code).page
    hand_in({"a.csv": slip, "<i>c.csv": b"?"}, "“<i>c.csv” is left out")
    teacher.go("Data").go("Learn")
    hand_in({"late.csv": Slip(code, "Bo", "user1", 5, 1.0, 0.9, 1.1).to_csv()}, "2 intervals so far")
    enter(teacher, "Teacher’s code", PRACTICE_TEACHER_CODE)
    assert f"true δin of {truth.after.delta_in}: 1 of 2" in teacher.text
    assert HOSTILE in teacher.text
    marks = pd.read_csv(io.BytesIO(teacher.download(page.locator(".st-key-csv-marks button"))))
    assert marks.set_index("student")["found_broadcaster"].to_dict() == {f"'{HOSTILE}": True, "Bo": False}


def test_the_slip_has_the_step_on_screen_and_the_network_follows_the_name(visit, hosted):
    link = f"learn?runs=0&l_lesson=mystery&l_class={PRACTICE_CLASS_CODE}&l_student=Ann"
    student = press(visit(hosted, has_touch=True).open(link), OPEN).go("Learn").type("Your name", "Bo")
    broadcaster = broadcaster_of(PRACTICE_CLASS_CODE, "Bo")
    assert broadcaster in student.go("Broadcasts").reload().text
    page = student.go("Learn").type("The broadcaster", broadcaster).page
    for step in (9000, 9500):
        page.get_by_label("Step of the change").tap()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(str(step))
        with page.expect_download() as saving:
            page.get_by_role("button", name="Download the slip").tap()
        slip = Slip.from_csv(saving.value.path().read_bytes())
        assert (slip.student, slip.change_step) == ("Bo", step)
        student.settle()


def test_the_later_slip_counts_and_any_can_be_removed(visit, hosted):
    def slip(student, delta):
        return Slip(PRACTICE_CLASS_CODE, student, "user1", 5, delta, 0.1, 9.0).to_csv()

    def estimates():
        return [
            value for chart in teacher.charts for trace in chart if "markers" in trace["mode"] for value in trace["y"]
        ]

    teacher = visit(hosted).open(f"learn?runs=0&l_lesson=mystery&l_role=teacher&l_class={PRACTICE_CLASS_CODE}")
    teacher.upload("slip.csv", slip("Ann", 7.0), into="l_slips").go("Data").go("Learn")
    teacher.upload("slip.csv", slip("Ann", 1.0), into="l_slips").upload("bo.csv", slip("Bo", 2.0), into="l_slips")
    assert estimates() == [1.0, 2.0]
    teacher.press("Remove Ann")
    assert estimates() == [2.0]
    teacher.type("Class code", class_code_of(new_teacher_code()))
    assert estimates() == []


def test_every_lesson_fits_a_phone(visit, hosted):
    visitor = visit(hosted, width=390, height=800, color_scheme="dark").open("learn?l_answer=1&l_lesson=mystery")
    assert "Your answer slip" in press(visitor, "Practise alone").click("The formula").text
    for place, lesson in enumerate(LESSONS.values(), 1):
        assert lesson.title in visitor.click(f"{place} · {lesson.tab}").text
        assert visitor.page.locator(".katex-error").count() == 0
        assert visitor.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0
