"""The built wheel, installed outside the checkout. It needs a package index, so it runs only with --installs."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.browser.driver import ROOT, serve


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def command(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "-q", "--no-compile", "-c", ROOT / "requirements.txt", wheel], check=True)
    # Numba takes a compiled kernel only for a source file with the same content, so these save time and hide nothing.
    packages = next(folder.glob("lib/*/site-packages"))
    for compiled in ROOT.glob("pa_engine/**/__pycache__/*.nb[ic]"):
        (copy := packages / compiled.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(compiled, copy)
    return folder / "bin/pa-engine"


def test_the_wheel_holds_the_app_and_no_stray_file(wheel):
    inside = "pa_engine/_app/"
    held = {name.removeprefix(inside) for name in zipfile.ZipFile(wheel).namelist() if name.startswith(inside)}
    listing = ["git", "ls-files", "app.py", "pages", "data", ".streamlit"]
    assert held == set(subprocess.run(listing, cwd=ROOT, check=True, capture_output=True, text=True).stdout.split())


def test_the_wheel_holds_the_templates_the_styles_and_the_types(wheel):
    listing = subprocess.run(["git", "ls-files", "pa_engine"], cwd=ROOT, check=True, capture_output=True, text=True)
    tracked = set(listing.stdout.split())
    assert {"pa_engine/py.typed", "pa_engine/render/blocks.html", "pa_engine/render/report.css"} <= tracked
    assert tracked <= set(zipfile.ZipFile(wheel).namelist())


def test_the_installed_command_serves_every_page_and_fits(command, visit, tmp_path):
    with serve([command, "app", "--no-browser", "--port={port}"], cwd=tmp_path, PYTHONPATH="") as server:
        visitor = visit(server).open("data?runs=20")
        for title in ("Broadcasts", "Over time", "Snapshot", "Models", "Nodes", "Side by side", "Learn", "Data"):
            assert visitor.go(title).page.locator("h1").first.inner_text().startswith(title)
        assert len(visitor.go("Overview").charts) == 4
    fit = [command, "fit", ROOT / "data/sample.csv", "--json"]
    assert (
        json.loads(subprocess.run(fit, cwd=tmp_path, check=True, capture_output=True).stdout)["input"]["edges"] == 300
    )
