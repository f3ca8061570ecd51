import json
import os
import subprocess
import sys
from pathlib import Path

from tests.browser.driver import ROOT
from tests.report.samples import NAMES, named_rows

FILE = "<img src=zq0.png> ![a](zq0.png) it's $x$.csv"


def open_panel(visitor):
    visitor.page.locator(".st-key-share button").click()
    (panel := visitor.page.get_by_role("dialog")).locator("code").nth(1).wait_for()
    visitor.settle()
    return panel


def upload(visitor, name, content):
    visitor.page.locator(".st-key-upload input[type=file]").set_input_files(as_file(name, content))
    visitor.page.get_by_text(f"Network: {name}.").wait_for()
    return visitor.settle()


def keep(visitor, account):
    (box := visitor.page.get_by_role("combobox", name="Keep these accounts")).scroll_into_view_if_needed()
    box.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box.click()  # only now, as a scroll would close the list
    visitor.page.get_by_role("option", name=account, exact=True).click()
    visitor.page.get_by_text("kept by hand").wait_for()
    visitor.settle().page.keyboard.press("Escape")


def load_settings(visitor, name, content):
    (panel := open_panel(visitor)).locator("input[type=file]").set_input_files(as_file(name, content))
    visitor.page.locator(".pa-note").filter(has_text=name).wait_for()
    panel.wait_for(state="detached")
    visitor.settle()


def as_file(name, content):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


def watch(page):
    """The addresses that a page asks for from now on."""
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    return asked


def test_the_panels_lines_make_the_dashboards_report_and_names_stay_text(visit, local, tmp_path):
    (tmp_path / FILE).write_bytes(content := named_rows(NAMES))
    visitor = visit(local).open("broadcasts?runs=39&seed=5&threshold=30&overlay=tail")
    asked = watch(visitor.page)
    keep(upload(visitor, FILE, content), NAMES[4])
    command, python = open_panel(visitor).locator("code").all_text_contents()
    report = visitor.download("Report")
    assert str(ROOT).encode() not in report
    variables = os.environ | {"PYTHONPATH": str(ROOT), "PYTHON": sys.executable}
    shell = f'pa-engine() {{ "$PYTHON" -m pa_engine "$@"; }}\n{command}'
    # The last sections tell how the file was read, and these lines leave nothing for the reader to guess.
    made = b'<section id="how-it-was-made">'
    for arguments in (["bash", "-c", shell], [sys.executable, "-c", python]):
        subprocess.run(arguments, cwd=tmp_path, env=variables, check=True)
        assert (tmp_path / "report.html").read_bytes().partition(made)[0] == report.partition(made)[0]
        (tmp_path / "report.html").unlink()
    assert [address for address in asked if "zq" in address and "?" not in address] == []

    (tmp_path / "report.html").write_bytes(report)
    page = visitor.context.browser.new_page(offline=True, viewport={"width": 390, "height": 800})
    asked = watch(page)
    page.goto((tmp_path / "report.html").as_uri())
    assert asked == [page.url]
    assert page.locator("h1").inner_text() == FILE
    assert set(page.get_by_role("region", name="Broadcasters").locator("tbody th").all_inner_texts()) == set(NAMES)
    assert page.locator("pre").nth(1).text_content() == command
    assert page.locator("svg").evaluate_all("all => all.length > 8 && all.every(s => s.clientHeight > 150)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.close()


def test_with_names_hidden_no_download_has_one(visit, hosted):
    visitor = upload(visit(hosted).open("broadcasts?runs=0"), "log.csv", named_rows(NAMES))
    keep(visitor, NAMES[0])
    visitor.click("Hide names").page.locator(".st-key-image-broadcast-timeline button").click()
    saved = {name: visitor.download(name) for name in ("Colour SVG", "Journal SVG", "Journal PNG")}
    assert saved.pop("Journal PNG").startswith(b"\x89PNG")
    assert all(b"<svg" in content and b"runs flagged" in content for content in saved.values())
    assert "Horizontal: Date (UTC)" in visitor.text
    panel = open_panel(visitor)
    saved |= {
        name: visitor.download(panel.get_by_role("button", name=name)) for name in ("Report", "LaTeX", "Settings")
    }
    assert "--keep node-" in panel.inner_text()
    assert json.loads(saved["Settings"])["settings"]["keep"][0].startswith("node-")
    for content in (*saved.values(), visitor.text.encode()):
        assert b"zq" not in content
        assert str(Path.cwd()).encode() not in content


def test_settings_are_saved_and_loaded_and_a_bad_file_changes_nothing(visit, local):
    first = visit(local).open("?threshold=25&window=5000&keep=SurveyBot&overlay=raw&runs=0")
    saved = first.download(open_panel(first).get_by_role("button", name="Settings"))
    first.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    charts = first.charts
    assert first.go("Snapshot").page.get_by_role("dialog").count() == 0
    second = visit(local).open("?runs=0")
    load_settings(second, "mine.json", saved)
    assert second.charts == charts
    assert "keep=SurveyBot" in second.page.url
    load_settings(second, "![a](zq.png).json", b"[1, 2")
    assert "![a](zq.png).json is not a pa-engine settings file" in second.text
    assert second.charts == charts


def test_on_the_models_page_the_lines_compare_models(visit, local):
    visitor = upload(visit(local).open("data?runs=2"), "log.csv", named_rows(NAMES)).go("Models")
    assert open_panel(visitor).locator("code").first.text_content().startswith("pa-engine compare log.csv")
