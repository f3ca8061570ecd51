"""Start the dashboard's server in this process."""

import threading
import time
import webbrowser
from concurrent.futures import Executor
from pathlib import Path

from streamlit import config, runtime
from streamlit.web import cli

from pa_engine.analysis.configuration import Configuration
from pa_engine.dashboard.hosting import LOOPBACK, Host, set_host
from pa_engine.io.limits import MB
from pa_engine.runtime.resources import APP_FOLDER


def launch(
    opening: Path | str | None,
    choices: Configuration,
    executor: Executor | None,
    host: str,
    port: int | None,
    *,
    open_browser: bool,
) -> None:
    """Serve until interrupted. `opening` is a file, or the name of an example or a catalogue network."""
    policy = Host(host in LOOPBACK, opening, choices, executor)
    set_host(policy)
    flags = [f"--server.address={host}", "--server.headless=true", "--browser.gatherUsageStats=false"]
    flags += [f"--server.maxUploadSize={max(policy.limits.upload_bytes // MB, 1)}"]
    flags += [] if port is None else [f"--server.port={port}"]
    if open_browser:
        threading.Thread(target=_open_when_ready, args=(host,), daemon=True).start()
    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")


def _open_when_ready(host: str) -> None:
    while not runtime.exists():
        time.sleep(0.1)
    time.sleep(0.3)
    address = {"0.0.0.0": "localhost", "::": "localhost", "::1": "[::1]"}.get(host, host)
    webbrowser.open(f"http://{address}:{config.get_option('server.port')}")
