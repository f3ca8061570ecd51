"""Small files for visitors to bring, and what a page shows of them."""

import re
import shlex
from contextlib import chdir
from functools import cache
from html.parser import HTMLParser

from playwright.sync_api import expect
from typer.testing import CliRunner

import pa_engine as pa
from pa_engine.cli import commands
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.models.linear.simulate_edges import generator
from tests.networks import TEXTBOOK

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
SMALL = "?data=lesson:grow:1:1&runs=0"
"""A first view that costs the server next to nothing."""


@cache
def log(seed, edges=2000):
    """A log in which "bot" makes a run of 150 and "imp" one of 30. The others are u0, u1 and so on."""
    network = plant_broadcast(pa.simulate(TEXTBOOK, edges, seed=seed), "bot", edges // 2, 150, generator(seed))
    frame = plant_broadcast(network, "imp", edges // 4, 30, generator(seed + 1)).to_frame()
    frame[["source", "target"]] = frame[["source", "target"]].replace(r"^(\d)", r"u\1", regex=True)
    return frame.set_axis(["sender", "recipient", "time"], axis=1).to_csv(index=False).encode()


def picked(visitor, choice):
    """The names in the field `keep` or `drop`."""
    return visitor.query.get(choice) or visitor.page.locator(f"[class*=st-key-{choice}-] [data-tag]").all_inner_texts()


def story(visitor):
    """The sentences under "What happened here?"."""
    return visitor.page.locator(".pa-verdict").last.text_content()


def refusal_beside(visitor, control):
    """The one refusal, which must be in view and next to this control."""
    alert = visitor.page.get_by_role("alert")
    expect(alert).to_be_in_viewport(ratio=0.9)
    here, there = alert.bounding_box(), control.bounding_box()
    assert max(here["y"] - there["y"] - there["height"], there["y"] - here["y"] - here["height"]) < 120
    text = alert.inner_text()
    assert "--" not in text
    assert "`" not in text
    return text


class _Text(HTMLParser):
    text = ""

    def handle_data(self, data):
        self.text += data


def report_of_shares_command(visitor, folder):
    """The text, without its spaces, of the report that Share's command makes in the folder with the visitor's files."""
    command = visitor.share().locator("code").first.text_content()
    visitor.escape()
    with chdir(folder):
        result = CliRunner().invoke(commands, shlex.split(command.replace("\\\n", ""))[1:])
    assert result.exit_code == 0, (command, result.output, result.exception)
    (parser := _Text()).feed((folder / "report.html").read_text(encoding="utf-8"))
    return squeezed(parser.text)


def squeezed(text):
    return re.sub(r"\s+", "", text)
