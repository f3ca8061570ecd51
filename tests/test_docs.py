"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

from pa_engine.runtime.resources import APP_FOLDER

PAGES = [APP_FOLDER / "README.md", *sorted((APP_FOLDER / "docs").glob("*.md"))]


def test_the_guides_python_runs():
    (code,) = re.findall(r"```python\n(.*?)```", (APP_FOLDER / "docs/guide.md").read_text(encoding="utf-8"), re.S)
    exec(code, names := {})
    assert names["analysis"].subject.name == "reduced"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
