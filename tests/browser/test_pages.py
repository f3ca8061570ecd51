import io
import os
import re
import subprocess
import sys
import tarfile

import pandas as pd
from playwright.sync_api import expect

import pa_engine as pa
from tests.browser.driver import HOSTED, serve

GOOD = b"source,target,time\nann,bo,1\nbo,cy,2\nann,cy,3\ncy,ann,4\ndi,ann,5\n"


def test_opens_on_a_finished_example_and_every_page_draws(visit, local):
    visitor = visit(local).open()
    for phrase in ("Simulated", "69,250", "60,000", "4 accounts are flagged", "the spike is gone"):
        assert phrase in visitor.text
    assert "association, not a cause" in visitor.text
    assert "Your file stays on this computer" in visitor.text
    for title, charts in (("Broadcasts", 3), ("Over time", 4), ("Snapshot", 4), ("Data", 0), ("Overview", 4)):
        assert len(visitor.go(title).charts) == charts


def test_a_link_reproduces_the_view_on_a_server_that_has_just_started(visit):
    with serve(HOSTED) as server:
        visitor = visit(server).open("snapshot?data=example:changing&threshold=25&window=5000&overlay=tail")
        assert "A network whose rule changes" in visitor.text
        assert "goes to the host" in visitor.text
        assert len(visitor.charts) == 4
        assert visitor.page.get_by_role("slider", name="Broadcast threshold").input_value() == "25"
        assert "is flagged even at" in visitor.go("Broadcasts").text
        assert visitor.charts == []
        assert "threshold 25, window 5000" in visitor.go("Overview").text
        assert "overlay=tail" in visitor.page.url


def test_nonsense_in_a_link_falls_back_with_a_note(visit, hosted):
    visitor = visit(hosted).open("?data=/etc/hosts&threshold=many&window=500&runs=5000&since=never&keep=nobody")
    assert "value for threshold and data makes no sense" in visitor.text
    assert "runs can be at most 999" in visitor.text
    assert "threshold 40, window 500, runs 199" in visitor.text
    assert visitor.page.url.endswith("/?data=example%3Atalk&window=500")


def test_the_greek_network_tells_the_story(visit, local, real_data):
    visitor = visit(local).open().upload(real_data / "wiki_talk/wiki_talk_el.txt")
    for phrase in ("190,279", "40,254", "117,675", "15,144", "21 accounts are flagged"):
        assert phrase in visitor.text
    assert re.search("“3[45]”.* sent", visitor.text)
    assert "the spike is gone" in visitor.text
    assert "provisional" not in visitor.text
    assert "11,309" in visitor.go("Broadcasts").text


def test_each_control_changes_the_charts(visit, local):
    visitor = visit(local).open()
    before = visitor.charts
    after = visitor.slide("Window size", "ArrowLeft").charts
    assert [a != b for a, b in zip(before, after, strict=True)] == [True, True, False, False]
    lowest = visitor.slide("Broadcast threshold", "Home").charts
    assert [a != b for a, b in zip(after, lowest, strict=True)][1:] == [True] * 3
    seen = [lowest[2], *(visitor.click(text).charts[2] for text in ("Raw", "Tail", "Limit law"))]
    assert all(a != b for place, a in enumerate(seen) for b in seen[:place])
    assert "Limit law" in [trace["name"] for trace in seen[-1]]
    assert "threshold=2" in visitor.page.url


def test_accounts_can_be_kept_and_the_reduced_network_saved(visit, local):
    visitor = visit(local).open("broadcasts").select("Or pick a flagged one", "SurveyBot")
    assert "kept by hand" in visitor.text
    saved = pa.read(io.BytesIO(visitor.download("Reduced network, Parquet")))
    assert saved.edges == 61_600
    assert pa.find_broadcasters(saved)["node"].tolist() == ["SurveyBot"]


def test_the_referees_table_has_every_check(visit, local):
    visitor = visit(local).open().click("Refit under each choice")
    checks = pd.read_csv(io.BytesIO(visitor.download(visitor.page.locator(".st-key-csv-robustness button"))))
    assert len(checks) == 8
    assert checks["misfit_in"].notna().all()
    assert "First contacts only" in visitor.text


def test_a_bad_file_gets_one_message_and_leaves_the_last_analysis(visit, local):
    visitor = visit(local).open().upload("good.csv", GOOD)
    assert visitor.network == "good.csv"
    visitor.upload("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    assert visitor.page.get_by_role("alert").count() == 1
    assert "photo.png" in visitor.page.get_by_role("alert").inner_text()
    assert visitor.network == "good.csv"
    assert len(visitor.charts) == 3


def test_a_file_that_needs_a_choice_is_settled_in_one_click(visit, local):
    content = b"source,target,time\na,b,01/02/2024\nb,c,02/01/2024\nc,a,03/01/2024\n"
    visitor = visit(local).open().upload("dates.csv", content)
    assert "03/01/2024" in visitor.text
    visitor.press(re.compile("day is first", re.I)).go("Data")
    assert visitor.page.get_by_role("alert").count() == 0
    assert re.search(r"b\s+c\s+2 Jan 2024.*\s+c\s+a\s+3 Jan 2024.*\s+a\s+b\s+1 Feb 2024", visitor.text)


def test_rows_without_times_are_a_history_only_on_request(visit, local):
    rows = pa.example("textbook").to_frame()[["source", "target"]].head(3000).to_csv(index=False).encode()
    visitor = visit(local).open().upload("rows.csv", rows)
    assert "no verdict on how the full network grew" in visitor.text
    assert len(visitor.charts) == 2
    assert "links lean" in visitor.click("The rows are in time order").text


def test_a_phone_needs_no_sideways_scrolling(visit, local):
    visitor = visit(local, width=390, height=800, color_scheme="dark").open("data")
    page, overflows = visitor.page, {}
    for title in ("Overview", "Broadcasts", "Over time", "Snapshot", "Nodes", "Side by side", "Data"):
        page.get_by_test_id("stExpandSidebarButton").click()
        with visitor.rerunning():
            page.get_by_test_id("stSidebar").get_by_role("link", name=title).click()
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
        overflows[title] = page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth")
    assert overflows == dict.fromkeys(overflows, 0)


def test_a_kept_catalogue_network_opens_with_one_click_and_by_name(visit, real_data, tmp_path):
    with tarfile.open(tmp_path / "download.tsv.wiki_talk_lv.tar.bz2", "w:bz2") as archive:
        archive.add(real_data / "wiki_talk/out.wiki_talk_lv", "wiki_talk_lv/out.wiki_talk_lv")
    with serve(HOSTED, PA_ENGINE_CACHE=str(tmp_path)) as server:
        visitor = visit(server).open("data").click("Open")
        assert all(count in visitor.text for count in ("73,900", "41,424"))
        assert visitor.page.url.endswith("data=wiki_talk_lv")
    command = [sys.executable, "-m", "pa_engine", "fit", "wiki_talk_lv", "--runs=0"]
    printed = subprocess.check_output(command, env=os.environ | {"PA_ENGINE_CACHE": str(tmp_path)})
    assert b"29,340" in printed
