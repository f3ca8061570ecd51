"""`make bench` fails when a row misses its target."""

import runpy
import sys
from types import SimpleNamespace

import pytest

from benchmarks import timing
from benchmarks.timing import Row, print_ratios


def run(monkeypatch, *rows):
    monkeypatch.setattr(timing, "misses", [])
    monkeypatch.setitem(sys.modules, "benchmarks.engine", SimpleNamespace(main=lambda: print_ratios("peer", rows)))
    monkeypatch.setattr(sys, "argv", ["benchmarks", "engine"])
    runpy.run_module("benchmarks")


@pytest.mark.parametrize("miss", [Row("slow", 3, 1, target=2), Row("slow", 1, 3, target=4, faster=True)])
def test_a_miss_is_the_exit_status(monkeypatch, miss):
    met = Row("quick", 1, 1, target=2), Row("quick", 1, 5, target=4, faster=True), Row("free", 9, 1)
    run(monkeypatch, *met)
    with pytest.raises(SystemExit, match="slow") as stopped:
        run(monkeypatch, miss, *met)
    assert "quick" not in stopped.value.code
