"""What strangers on one server can count on."""

import io

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe

import pa_engine as pa
from pa_engine.lessons.course import LESSONS
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.models.linear.simulate_edges import generator
from tests.browser.driver import HOSTED, ROOT, serve
from tests.networks import TEXTBOOK

PAGES = ("Broadcasts", "Over time", "Snapshot", "Models", "Data", "Overview")
BOT = "=1+1 <img src='/leak'> ![x](/leak) <b>secret</b> **secret** $x$"


def marked_up_file():
    """A broadcast by BOT, among names and columns that hold markup. Every name holds the word secret."""
    frame = plant_broadcast(pa.simulate(TEXTBOOK, 6000, seed=0), "bot", 3000, 1200, generator(0)).to_frame()
    names = frame[["source", "target"]].map(lambda name: BOT if name == "bot" else f"<i>secret{name}</i>")
    return names.assign(time=frame["step"], **{"<img src=/leak> ![x](/leak)": 1}).to_csv(index=False).encode()


def test_two_visitors_with_files_alike_each_see_their_own(visit, hosted):
    frame = pa.simulate(TEXTBOOK, 120_000, seed=0).to_frame() + 100_000
    files = []
    for sender in (777_777, 888_888):
        frame.loc[60_000:60_044, "source"] = sender
        files.append(frame.to_csv(index=False).encode())
    assert len(files[0]) == len(files[1])
    first, second = (visit(hosted).open("broadcasts").upload("edges.csv", file) for file in files)
    for visitor, own, other in ((first, "777777", "888888"), (second, "888888", "777777")):
        assert own in visitor.slide("Broadcast threshold", "ArrowRight").text
        assert other not in visitor.text
    assert "Your file is gone" in visit(hosted).open(first.page.url.split("/", 3)[3]).text


def test_markup_in_names_stays_text_and_asks_for_nothing(visit, hosted):
    visitor, asked = visit(hosted).open(), []
    visitor.page.on("request", lambda request: asked.append(request.url))
    visitor.upload("<img src=leak> ![x](leak) **b**.csv", marked_up_file())
    for title in PAGES:
        assert "<img src=leak> ![x](leak) **b**.csv" in visitor.go(title).page.get_by_test_id("stMain").inner_text()
        assert visitor.page.get_by_test_id("stMain").locator("img, b, i, .katex-html:has-text('secret')").count() == 0
    assert BOT in visitor.go("Broadcasts").select("Or pick a flagged one", BOT).text
    visitor.page.locator(".st-key-broadcast-timeline .point").last.hover(force=True)
    assert "<img src='/leak'> ![x](/leak) <b>secret</b>" in visitor.page.locator(".hovertext").text_content()
    assert "secret" not in visitor.page.url
    table = pd.read_csv(io.BytesIO(visitor.download(visitor.page.locator(".st-key-csv-broadcasters button"))))
    assert table["node"].tolist() == [f"'{BOT}"]
    assert [address for address in asked if "leak" in address] == []


def test_with_names_hidden_no_page_chart_or_download_has_one(visit, hosted):
    visitor = visit(hosted).open("broadcasts").upload("secret.csv", marked_up_file())
    visitor.type("Drop these", BOT)
    assert "secret" in visitor.text
    assert "dropped by hand" in visitor.click("Hide names").text
    downloads = 0
    for title in PAGES:
        if title != "Broadcasts":
            visitor.go(title)
        outputs = [visitor.page.content().encode(), str(visitor.charts).encode()]
        for button in visitor.page.get_by_test_id("stDownloadButton").locator("button:visible").all():
            content = visitor.download(button)
            outputs.append(
                pd.read_parquet(io.BytesIO(content)).to_csv().encode() if content[:4] == b"PAR1" else content
            )
            downloads += 1
        assert not any(b"secret" in output for output in outputs), title
    assert downloads >= 25


def test_limits_are_the_operators_and_are_named(visit):
    with serve(HOSTED, PA_ENGINE_MAX_EDGES="1000") as server:
        visitor = visit(server).open().upload("big.csv", marked_up_file())
        assert "more than the limit of 1,000 edges" in visitor.page.get_by_role("alert").inner_text()
        assert str(ROOT) not in visitor.text
        assert "Talk pages with bots" in visitor.text


@pytest.mark.parametrize("scheme", ["light", pytest.param("dark", marks=pytest.mark.long)])
def test_an_accessibility_scan_finds_nothing_serious(visit, hosted, scheme):
    def scan(place):
        parts = [["[data-testid=stMain]"], ["[data-testid=stSidebarUserContent]"]]
        for violation in Axe().run(visitor.page, context=parts).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found[place, violation["id"]] = [node["html"][:150] for node in violation["nodes"][:3]]

    visitor, found = visit(hosted, color_scheme=scheme).open("?checks=true&runs=39&node=user565"), {}
    scan("Overview")
    for title in (*(title for title in visitor.pages if title not in ("Overview", "Learn")), "Learn"):
        visitor.go(title)
        scan(title)
    for place, lesson in list(enumerate(LESSONS.values(), 1))[1:]:
        visitor.click(f"{place} · {lesson.tab}")
        scan(lesson.title)
    assert found == {}


def test_the_keyboard_reaches_every_page_and_control(visit, hosted):
    visitor = visit(hosted).open()
    visitor.page.evaluate("addEventListener('focusin', event => delete event.target.dataset.unvisited)")
    for title in PAGES:
        with visitor.rerunning() as page:
            visitor.link(title).press("Enter")
        # The arrow keys move within a group of radio buttons, so Tab stops at only one of them.
        passed = "[disabled], [tabindex='-1'], [type=radio], [role=radio]"
        controls = f"[data-testid=stMain] :is(input, button, a[href]):not({passed})"
        total = page.locator(f"{controls} >> visible=true").evaluate_all(
            "all => all.map(c => c.dataset.unvisited = 1).length"
        )
        page.get_by_test_id("stTopNavSection").focus()
        for _ in range(2 * total + 30):
            page.keyboard.press("Tab")
        assert total > 0
        assert page.locator("[data-unvisited]").evaluate_all("all => all.map(c => c.outerHTML.slice(0, 120))") == [], (
            title
        )
