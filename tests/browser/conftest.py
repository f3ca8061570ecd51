import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import HOSTED, LOCAL, PATIENCE_MS, Visitor, find_chromium, serve

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    if (path := find_chromium()) is None:
        pytest.skip("No Chromium was found. Install it, or set PA_ENGINE_CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])  # emulating one is slow


@pytest.fixture(scope="session")
def local(browser):
    """`pa-engine app`."""
    with serve(LOCAL) as server:
        yield server


@pytest.fixture(scope="session")
def hosted(browser):
    """`streamlit run app.py`."""
    with serve(HOSTED) as server:
        yield server


@pytest.fixture
def visit(browser):
    """Makes visitors, as in `visit(local).open("snapshot")`. None of them may ask another host for anything."""
    visitors = []

    def arrive(server, **options):
        visitors.append(Visitor(browser, server.url, **options))
        return visitors[-1]

    arrive.all = visitors
    yield arrive
    for visitor in visitors:
        visitor.context.close()
    assert [address for visitor in visitors for address in visitor.outside] == []
