"""Start the real server on loopback, and drive it in Chromium as a visitor would."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

ROOT = Path(__file__).resolve().parents[2]
LOCAL = (sys.executable, "-m", "pa_engine", "app", "--no-browser", "--port={port}")
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "--server.address=127.0.0.1", "--server.headless=true")
HOSTED = (*STREAMLIT, "--server.port={port}", "app.py")
PATIENCE_MS = int(os.environ.get("PA_ENGINE_BROWSER_PATIENCE", "60")) * 1000

# Remembers when the script last ran, so that a run too quick to be seen still counts.
_WATCH = """
window.lastBusy = performance.now();
new MutationObserver(() => { window.lastBusy = performance.now(); })
  .observe(document, {subtree: true, attributeFilter: ["data-test-script-state"]});
window.WebSocket = class extends WebSocket {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", () => { window.lastBusy = performance.now(); });
  }
};
"""
_SETTLED = """since => {
  const app = document.querySelector("[data-testid=stApp]");
  return app?.dataset.testScriptState === "notRunning" && document.querySelector("h1, [data-testid=stAlert]")
    && window.lastBusy > since && performance.now() - window.lastBusy > 150
    && !document.querySelector("[data-testid=stSkeleton]")
    && [...document.querySelectorAll("[data-testid=stPlotlyChart]")].every(c => c.querySelector(".main-svg"));
}"""


def find_chromium():
    """The browser's path: PA_ENGINE_CHROMIUM, or one on the PATH, the lightest first. None if there is none."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("PA_ENGINE_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(command, cwd=ROOT, port=0, base="", **environment):
    """Run `command`, in which {port} stands for `port` or a free one, until the block ends. `base` is its sub-path."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "server.log")).open("w") as output:
        arguments = [str(argument).replace("{port}", str(port)) for argument in command]
        variables = os.environ | {"PA_ENGINE_CACHE": folder} | environment
        process = subprocess.Popen(arguments, cwd=cwd, env=variables, stdout=output, stderr=output)
        try:
            server = Server(f"http://127.0.0.1:{port}{base}", process, log)
            _wait_until_healthy(server)
            yield server
        finally:
            process.kill()
            process.wait()


def _wait_until_healthy(server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while server.process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(f"{server.url}/_stcore/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.02)
    raise RuntimeError(f"The server did not start:\n{server.log.read_text()}")


class Visitor:
    """One browser context. Each action returns once the page has settled, and fails if the script did."""

    def __init__(self, browser, url, width=1400, height=1000, **options):
        self.url, self.outside = url, []
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.add_init_script(_WATCH)
        self.context.route(re.compile(f"^(?!{re.escape(url)}/|blob:)"), self._refuse)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)

    def _refuse(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        return self.settle()

    def settle(self, since=-1):
        self.page.wait_for_function(_SETTLED, arg=since)
        assert "Something went wrong" not in self.text
        assert self.page.get_by_test_id("stException").count() == 0
        return self

    @contextmanager
    def rerunning(self):
        """For an action that makes the script run again."""
        since = self.page.evaluate("performance.now()")
        yield self.page
        self.settle(since)

    def link(self, title):
        """The link to a page. If it is in the menu, that is opened with the keyboard."""
        if (link := self.page.get_by_test_id("stTopNavLink").filter(has_text=title)).count():
            return link
        self.page.get_by_test_id("stTopNavSection").press("Enter")
        return self.page.get_by_test_id("stTopNavDropdownLink").filter(has_text=title)

    @property
    def pages(self):
        """The titles of the pages that the navigation offers."""
        self.page.get_by_test_id("stTopNavSection").press("Enter")
        (menu := self.page.get_by_test_id("stTopNavPopover")).wait_for()
        texts = self.page.get_by_test_id(re.compile("^stTopNav(Dropdown)?Link$")).all_inner_texts()
        self.page.keyboard.press("Escape")
        menu.wait_for(state="hidden")
        return [text.splitlines()[-1] for text in texts]

    def go(self, title):
        link = self.link(title)
        with self.rerunning():
            link.click()
        return self

    def upload(self, name, content=None, into="upload"):
        """Give the file at path `name`, or `content` under that name, to an uploader's button."""
        file = name if content is None else {"name": name, "mimeType": "text/plain", "buffer": content}
        box = self.page.locator(f".st-key-{into} [data-testid=stFileUploaderDropzone]")
        used = box.element_handle()
        with self.page.expect_file_chooser() as choosing:
            box.locator("button").click()
        choosing.value.set_files(file)
        self.page.wait_for_function("box => !box.isConnected", arg=used)  # an empty one takes its place
        return self.settle()

    def press(self, button):
        """Click a button by its name."""
        with self.rerunning() as page:
            page.get_by_role("button", name=button).locator("visible=true").first.click()
        return self

    def type(self, label, text):
        """Type into a field in place of what it has, and press Enter."""
        field = self.page.get_by_label(label).and_(self.page.locator("input"))
        field.click()
        with self.rerunning() as page:
            field.press("ControlOrMeta+a")
            page.keyboard.type(str(text))
            page.keyboard.press("Enter")
        page.evaluate("document.activeElement.blur()")  # a list of names stays open for the next one
        return self

    def reload(self):
        self.page.reload()
        return self.settle()

    def back(self):
        with self.rerunning() as page:
            page.go_back()
        return self

    def share(self):
        """Open the Share panel, and return it."""
        self.press("Share").page.get_by_role("dialog").locator("code").nth(1).wait_for()
        return self.page.get_by_role("dialog")

    def escape(self):
        """Close the Share panel with the keyboard."""
        with self.rerunning() as page:
            page.keyboard.press("Escape")
            page.get_by_role("dialog").wait_for(state="detached")
        return self

    def slide(self, label, key):
        """Press a key, such as ArrowLeft or End, on a slider."""
        with self.rerunning() as page:
            page.get_by_role("slider", name=label).press(key)
        return self

    def click(self, text):
        """Click a button, a switch or an option by its text."""
        with self.rerunning() as page:
            page.get_by_text(text, exact=True).locator("visible=true").first.click()
        return self

    def select(self, label, option):
        box = self.page.get_by_role("combobox", name=label, exact=True)
        # Scrolling closes an open list.
        box.evaluate("box => box.scrollIntoView({block: 'center'})")
        box.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        box.click()
        with self.rerunning() as page:
            page.get_by_role("option", name=option, exact=True).click()
        return self

    def download(self, button):
        """The bytes that a button, given as a locator or by its name, saves."""
        with self.page.expect_download() as saving:
            (self.page.get_by_role("button", name=button).first if isinstance(button, str) else button).click()
        return Path(saving.value.path()).read_bytes()

    @property
    def text(self):
        return self.page.locator("body").inner_text()

    @property
    def network(self):
        """The title of the network that the sidebar says is on show."""
        return self.page.get_by_role("combobox", name="Network", exact=True).input_value()

    @property
    def query(self):
        return parse_qs(urlsplit(self.page.url).query)

    @property
    def charts(self):
        """Each chart's traces."""
        return self.page.evaluate("[...document.querySelectorAll('.js-plotly-plot')].map(chart => chart.data)")
