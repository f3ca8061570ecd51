import json
import os
import subprocess
import sys
from pathlib import Path

from tests.browser.driver import ROOT
from tests.report.samples import NAMES, named_rows

FILE = "<img src=zq0.png> ![a](zq0.png) it's $x$.csv"


def load_settings(visitor, name, content):
    visitor.share()
    return visitor.upload(name, content, into="settings-file")


def watch(page):
    """The addresses that a page asks for from now on."""
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    return asked


def test_the_panels_lines_make_the_dashboards_report_and_names_stay_text(visit, local, tmp_path):
    (tmp_path / FILE).write_bytes(content := named_rows(NAMES))
    visitor = visit(local).open("broadcasts?runs=39&seed=5&threshold=30&overlay=tail")
    asked = watch(visitor.page)
    visitor.upload(FILE, content).select("Or pick a flagged one", NAMES[4])
    command, python = visitor.share().locator("code").all_text_contents()
    report = visitor.download("Report")
    assert str(ROOT).encode() not in report
    variables = os.environ | {"PYTHONPATH": str(ROOT), "PYTHON": sys.executable}
    shell = f'pa-engine() {{ "$PYTHON" -m pa_engine "$@"; }}\n{command}'
    # The last sections tell how the file was read, and these lines leave nothing for the reader to guess.
    made = b'<section id="how-it-was-made">'
    told = report.partition(made)[0].replace(
        b"Assumed to be a directed network, as nothing points to another kind.",
        b"Read as a directed network, as chosen.",
    )
    for arguments in (["bash", "-c", shell], [sys.executable, "-c", python]):
        subprocess.run(arguments, cwd=tmp_path, env=variables, check=True)
        assert (tmp_path / "report.html").read_bytes().partition(made)[0] == told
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
    visitor = visit(hosted).open("broadcasts?runs=0").upload("zq.csv", named_rows(NAMES)).type("Keep these", NAMES[0])
    visitor.click("Hide names").page.locator(".st-key-image-broadcast-timeline button").click()
    saved = {name: visitor.download(name) for name in ("Colour SVG", "Journal SVG", "Journal PNG")}
    assert saved.pop("Journal PNG").startswith(b"\x89PNG")
    assert all(b"<svg" in content and b"flagged" in content for content in saved.values())
    assert "Horizontal: Date (UTC)" in visitor.text
    panel = visitor.share()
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
    saved = first.download(first.share().get_by_role("button", name="Settings"))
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
    visitor = visit(local).open("data?runs=2").upload("log.csv", named_rows(NAMES)).go("Models")
    assert visitor.share().locator("code").first.text_content().startswith("pa-engine compare log.csv")
