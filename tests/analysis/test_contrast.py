import io
import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import pa_engine as pa
from pa_engine.cli import commands
from pa_engine.render.latex import contrast_latex
from tests.networks import TEXTBOOK
from tests.report.samples import Page


def differing(contrast):
    return set(contrast.differences.query("differs")[["first", "second", "measure"]].itertuples(index=False, name=None))


@pytest.fixture(scope="module")
def three():
    models = {"a": TEXTBOOK, "<img> & b_2": TEXTBOOK, "Ελλάδα": replace(TEXTBOOK, delta_in=0.5)}
    return pa.contrast({name: pa.simulate(model, 12_000, len(name)) for name, model in models.items()}, runs=20)


def test_only_the_other_model_differs(three):
    found = differing(three)
    assert {second for _, second, _ in found} == {"Ελλάδα"}
    assert {("a", "Ελλάδα", "share"), ("a", "Ελλάδα", "delta")} <= found
    assert len(three.differences) == 12
    assert "“a” and “Ελλάδα” differ in the share of choices that ignores popularity" in three.verdict


def test_the_table_holds_its_error_rate_by_widening(three):
    row, ends = three.differences.iloc[0], three.summary.iloc[:2]
    reach = ((ends["share_high"] - ends["share_low"]) ** 2).sum() ** 0.5
    assert row["difference"] == pytest.approx(ends["share"].diff().iloc[1])
    assert 1.4 < (row["high"] - row["low"]) / reach < 1.7


def test_names_stay_text(three):
    assert "img" not in Page(three._repr_html_().encode()).tags
    comment, table = contrast_latex(three).split("\n", 1)
    assert "Ελλάδα" in comment
    assert table.isascii()
    assert r"\& b\_2" in table
    assert "Network 3" in table


def test_a_split_finds_the_change_in_every_interface():
    contrast = pa.contrast(network := pa.example("changing"), split=30_000, runs=0)
    assert contrast.summary["delta"].tolist() == [
        pa.fit(network, **period)["delta_in"].value for period in ({"until": 29_999}, {"since": 30_000})
    ]
    assert ("Before 30000", "From 30000 on", "share") in differing(contrast)
    line = "contrast example:changing --split 30000 --runs 0 --json"
    printed = json.loads(CliRunner().invoke(commands, line.split(), catch_exceptions=False).stdout)
    assert printed["differences"] == contrast.to_dict()["differences"]
    pa.write_report(
        pa.analyze(network.select(np.arange(network.edges) < 600), runs=0), file := io.BytesIO(), split="300"
    )
    assert "From 300 on" in Page(file.getvalue()).text


def test_kinds_are_compared_only_where_that_means_something():
    networks = {"log": pa.simulate(TEXTBOOK, 8_000, 1), "papers": pa.simulate(pa.CitationParameters(), 8_000, 1)}
    contrast = pa.contrast(networks, runs=20)
    assert set(contrast.differences["measure"]) == {"share", "theta"}
    assert "There is no test here of the share of the top 1% and δ." in contrast.verdict


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"a": [(0, 1, 1), (1, 2, 2)]},), "from 2 to 12"),
        (({"a": [(0, 1), (1, 2)], "b": [(0, 1), (1, 2)]},), "needs the order"),
        (([(0, 1, 1), (1, 2, 2)],), "or one network and a split"),
        (([(0, 1, 1), (1, 2, 2)], 9), "both before and after"),
        (([(0, 1, 1), (1, 2, 2)], "soon"), "The split must be a number"),
    ],
)
def test_what_cannot_be_compared_gets_a_reason(arguments, message):
    with pytest.raises(pa.InputError, match=message):
        pa.contrast(*arguments)
