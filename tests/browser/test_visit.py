"""The dashboard never swaps, loses or misapplies what it was given. Each step is done as a person does it."""

import io
import json
import re
import zipfile
from urllib.parse import urlsplit

import pandas as pd
from playwright.sync_api import expect

import pa_engine as pa
from pa_engine.analysis.configuration import DEFAULTS
from tests.browser.driver import LOCAL, serve
from tests.browser.samples import PICTURE, SMALL, log, picked, refusal_beside, report_of_shares_command, squeezed, story

PHONE = {"width": 390, "height": 800, "has_touch": True, "is_mobile": True}


def with_file(visitor, page="", name="a.csv", content=None):
    return visitor.open(f"{page}?runs=0").upload(name, content or log(1))


def load_settings(visitor, content):
    visitor.share()
    return visitor.upload("settings.json", content, into="settings-file")


def settings(**values):
    return DEFAULTS.changed(runs=0, **values).to_json().encode()


def saved_settings(visitor):
    stored = json.loads(visitor.download(visitor.share().get_by_role("button", name="Settings")))
    visitor.escape()  # although the download has taken the focus
    return stored["reading"] | stored["settings"] | stored["view"]


def dot(visitor, network, place):
    point = visitor.page.locator(f".st-key-delta-over-time-{network} .point").nth(place)
    point.scroll_into_view_if_needed()  # waits until the last story's smooth scroll has ended
    point.evaluate("point => point.scrollIntoView({block: 'center'})")
    box = point.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_second_file_is_read_afresh_and_a_picture_displaces_nothing(visit, local):
    visitor = with_file(visit(local), "data").select("Source column", "recipient")
    visitor.select("Order of the edges", "As in the file").upload("b.csv", log(2))
    saved = pa.read(io.BytesIO(visitor.download("Full network, CSV")))
    assert saved.to_frame().equals(pa.read(io.BytesIO(log(2))).to_frame())
    assert (
        saved_settings(visitor.select("Network", "a.csv")).items() >= {"source": "recipient", "order": "file"}.items()
    )

    visitor.go("Broadcasts").upload("photo.png", PICTURE)
    assert "photo.png" in refusal_beside(visitor, visitor.page.locator(".st-key-upload"))
    assert visitor.press("Discard this file").network == "a.csv"
    assert visitor.page.get_by_role("alert").count() == 0
    assert visitor.press("Remove this network").network == "b.csv"


def test_a_lessons_network_stays_on_show_beside_an_upload_and_alone_survives_a_reload(visit, hosted):
    visitor = with_file(visit(hosted)).go("Learn")
    assert visitor.page.get_by_role("slider", name="Broadcast threshold").count() == 0
    lesson = visitor.press("Open in the analysis pages").go("Broadcasts").page.url
    assert visitor.network == "A small network"
    visitor.select("Network", "a.csv").reload()
    assert (visitor.network, visitor.charts) == ("", [])
    assert "Your file is gone" in visitor.text
    assert visitor.page.get_by_role("button", name="Share").count() == 0
    assert "Your file is gone" in visitor.go("Overview").text
    visitor.open(lesson.removeprefix(f"{hosted.url}/"))
    assert b"300" in visitor.download(visitor.share().get_by_role("button", name="LaTeX"))


def test_on_ones_own_computer_a_reload_keeps_all_and_a_restart_says_what_is_gone(visit, tmp_path):
    (tmp_path / "first.csv").write_bytes(log(1))
    command = [*LOCAL, tmp_path / "first.csv", "--threshold=39", "--runs=0"]
    with serve(command) as server:
        visitor = visit(server).open("broadcasts").slide("Broadcast threshold", "ArrowRight").reload()
        assert visitor.page.get_by_role("slider", name="Broadcast threshold").input_value() == "40"
        assert visitor.upload("b.csv", log(2, 1000)).reload().network == "b.csv"
        assert b"1,180" in visitor.download(visitor.share().get_by_role("button", name="LaTeX")).replace(b"{,}", b",")
        visitor.escape()
    with serve(command, port=urlsplit(server.url).port):
        visitor.page.get_by_text("Your file is gone").wait_for()
        assert visitor.settle().upload("c.csv", log(3, 500)).network == "c.csv"
        assert "680" in visitor.text


def test_a_typed_name_picks_that_account_alone(visit, local, real_data):
    visitor = visit(local).open("broadcasts?runs=0").upload(real_data / "wiki_talk/wiki_talk_el.txt")
    visitor.type("Drop these", 73).type("Keep these", 35).type("Keep these", 8).type("Drop these", "nobody")
    assert "nobody" in refusal_beside(visitor, visitor.page.get_by_role("combobox", name="Drop these"))
    visitor.page.get_by_role("combobox", name="Or pick a busy one").click()
    offered = set(visitor.page.get_by_role("option").all_inner_texts())
    visitor.page.keyboard.press("Escape")
    assert offered
    assert not offered & set(pa.find_broadcasters(real_data / "wiki_talk/wiki_talk_el.txt")["node"])
    assert saved_settings(visitor).items() >= {"drop": ["73"], "keep": ["35", "8"]}.items()


def test_a_click_tells_that_windows_story_which_stays_on_its_dates(visit, local, tmp_path):
    (tmp_path / "a.csv").write_bytes(log(1))
    visitor = with_file(visit(local, height=700), "over_time")
    for network, place in (("full", 2), ("reduced", 4), ("full", 2)):
        with visitor.rerunning() as page:
            page.mouse.click(*dot(visitor, network, place))
        assert f"Window {place + 1} of the {network}" in story(visitor)
        expect(page.locator(".pa-verdict").last).to_be_in_viewport()
    assert page.get_by_role("radio", name="Reduced").first.is_checked()  # the other pages' network is as it was

    with visitor.rerunning():
        page.locator(".st-key-story").get_by_text("Reduced").click()
    first, last = map(int, re.search(r"from \D*([\d,]+) to \D*([\d,]+)", story(visitor.type("Window, of", 8))).groups())
    visitor.slide("Broadcast threshold", "PageDown")
    start, end = map(int, re.search(r"from \D*([\d,]+) to \D*([\d,]+)", told := story(visitor)).groups())
    assert first <= start < first + 10
    assert last - 10 < end <= last
    assert squeezed(told) in report_of_shares_command(visitor, tmp_path)


def test_on_a_phone_a_tap_tells_its_own_story_the_drawer_closes_and_tables_fit(visit, local):
    visitor = visit(local, **PHONE).open("over_time?runs=0")
    for place in (3, 9):
        with visitor.rerunning() as page:
            page.touchscreen.tap(*dot(visitor, "full", place))
        assert f"Window {place + 1} of the full" in story(visitor)
        expect(page.locator(".pa-verdict").last).to_be_in_viewport()
    drawer = page.get_by_test_id("stSidebar")
    page.get_by_test_id("stExpandSidebarButton").tap()
    visitor.upload("photo.png", PICTURE)
    expect(page.get_by_role("alert")).to_be_in_viewport()
    visitor.upload("a.csv", log(1))
    expect(drawer).to_have_attribute("data-collapsed", "true")
    for title in ("Overview", "Broadcasts"):
        page.get_by_test_id("stExpandSidebarButton").tap()
        with visitor.rerunning():
            drawer.get_by_role("link", name=title).tap()
        expect(drawer).to_have_attribute("data-collapsed", "true")
        assert set(page.locator(".pa-table").evaluate_all("all => all.map(t => t.scrollWidth - t.clientWidth)")) == {0}


def test_a_dropped_account_stays_dropped_and_hidden_names_stay_hidden(visit, local):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        zipped.writestr("zq-first.csv", re.sub(rb"u(\d)", rb"zq\1", log(1)))
        zipped.writestr("zq-second.csv", log(2))
    visitor = with_file(visit(local), "broadcasts", "zq.zip", archive.getvalue()).press("zq-first.csv")
    visitor.type("Drop these", "zq0").click("Hide names")
    assert picked(visitor, "drop") == ["node-1"]
    visitor.go("Data").select("Source column", "Column 2").select("Header row", "No")
    visitor.page.get_by_role("combobox", name="Time column").click()
    assert "zq" not in visitor.page.content()
    visitor.page.keyboard.press("Escape")
    stored = saved_settings(visitor.press("Undo"))
    assert (stored["drop"], stored["member"]) == (["node-2"], "1")
    load_settings(visitor, settings(member="zq-first.csv", drop=["zq0"], source=2, target=1))
    assert "zq" not in visitor.back().page.content()
    assert "zq" not in visitor.share().inner_text() + visitor.download("Report").decode()
    assert saved_settings(visitor.escape().click("Hide names"))["drop"] == ["zq0"]


def test_settings_that_come_before_the_file_apply_to_it(visit, local):
    wanted = {"window": 200, "since": "300", "keep": ["bot"], "drop": ["imp"]}
    visitor = load_settings(visit(local).open(SMALL), b"[1, 2")
    refusal_beside(visitor, visitor.page.locator(".st-key-settings-file"))
    visitor.upload("settings.json", settings(**wanted), into="settings-file").upload("a.csv", log(1))
    assert saved_settings(visitor).items() >= wanted.items()


def test_back_undoes_each_step_and_then_leaves(visit, local):
    visitor = visit(local).open(SMALL).go("Broadcasts").slide("Broadcast threshold", "ArrowRight")
    visitor.upload("a.csv", log(1)).slide("Window size", "ArrowRight")
    window = visitor.page.get_by_role("button", name="Automatic size")
    assert (visitor.press("Automatic size").network, window.count()) == ("a.csv", 0)
    assert (visitor.back().network, window.count()) == ("a.csv", 1)
    assert (visitor.back().network, window.count()) == ("a.csv", 0)
    threshold = visitor.page.get_by_role("slider", name="Broadcast threshold")
    assert (visitor.back().network, threshold.input_value()) == ("A small network", "41")
    assert (visitor.back().network, threshold.input_value()) == ("A small network", "40")
    assert visitor.back().page.locator("h1").inner_text().startswith("A small network")
    visitor.page.go_back()
    assert visitor.page.url == "about:blank"


def test_more_settings_stay_open_and_a_bad_date_is_refused_beside_its_field(visit, local):
    visitor = visit(local, height=600).open("snapshot?runs=0")
    visitor.page.get_by_text("More settings").click()
    visitor.type(re.compile("^From$"), "soon")
    assert "soon" in refusal_beside(visitor, field := visitor.page.get_by_role("textbox", name="From"))
    visitor.press("Dismiss").type(re.compile("^From$"), 2023).upload("a.csv", log(1)).go("Data")
    assert (field.is_visible(), field.input_value(), visitor.page.get_by_role("alert").count()) == (True, "", 0)


def test_after_a_failed_read_the_data_page_has_the_rows_and_overview_the_notes(visit, local):
    frame = pd.read_csv(io.BytesIO(log(1, 600)))
    frame["time"] = pd.date_range("2024-01-13", periods=len(frame), freq="h").strftime("%d.%m.%Y %H:%M")
    frame.loc[5, "recipient"], frame["remark"] = None, "first-remark"
    visitor = with_file(visit(local), "data", "dated.csv", frame.to_csv(index=False).encode())
    visitor.select("Time column", "remark")
    refusal_beside(visitor, visitor.page.get_by_role("combobox", name="Source column"))
    assert "first-remark" in visitor.text
    visitor.select("Time column", "time").select("Date format", "31.12.2024")
    assert visitor.page.get_by_role("alert").count() == 0
    assert "skip" in visitor.go("Overview").page.get_by_test_id("stMain").inner_text().lower()
    main = visitor.go("Data").upload("ragged.csv", b"one\nalone\nlonely\n").page.get_by_test_id("stMain").inner_text()
    assert ("lonely" in main, "dated.csv" in main) == (True, False)


def test_the_kind_is_asked_in_one_click_and_decides_the_pages(visit, local):
    edges = pa.simulate(pa.CitationParameters(delta_in=2, references=4), 2000, seed=1).to_frame()
    ratings = edges.assign(source="u" + edges["source"].astype(str), target="f" + edges["target"].astype(str))
    visitor = with_file(visit(local), "broadcasts", "a.csv", ratings.to_csv(index=False).encode())
    assert visitor.network != "a.csv"
    assert visitor.press("Two-mode").network == "a.csv"
    assert urlsplit(visitor.page.url).path == "/"
    assert "Broadcast" not in visitor.page.get_by_test_id("stSidebar").inner_text()
    assert {"Broadcasts", "Nodes"} & set(visitor.pages) == {"Nodes"}

    years = pd.DataFrame(
        {"paper": (papers := range(edges["source"].max() + 1)), "year": [1900 + n // 5 for n in papers]}
    )
    pairs = edges[["source", "target"]].set_axis(["citing", "cited"], axis=1).sample(frac=1, random_state=0)
    visitor.upload("cites.csv", pairs.to_csv(index=False).encode()).go("Data")
    visitor.upload("years.csv", years.to_csv(index=False).encode(), into="nodes-file")
    command = visitor.share().locator("code").first.text_content()
    assert ("--kind citation" in command, "--nodes years.csv" in command) == (True, True)
