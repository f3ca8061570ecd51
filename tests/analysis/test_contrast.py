import io
import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import pa_engine as pa
from pa_engine.analysis.configuration import View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.results import Results
from pa_engine.cli import commands
from pa_engine.dashboard.visit import Upload
from pa_engine.outline.blocks import Table
from pa_engine.outline.charts.contrast import degrees_chart, estimates_chart
from pa_engine.outline.sections.contrast import before_and_after, contrast_blocks
from pa_engine.render.gathering import written
from pa_engine.render.latex import contrast_latex
from tests.dashboard.visits import arrive, bring, choose, drawn
from tests.networks import TEXTBOOK
from tests.report.samples import Page
from verification.contrast import OTHER_KINDS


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
    assert "ignores popularity, “Ελλάδα” is below “<img> & b_2” and “a”." in three.verdict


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
    assert contrast.verdict.endswith("There is no test of δ or the share of the top 1% here.")
    assert "δ is tested only within one kind" in " ".join(str(contrast).split())


def test_without_a_split_one_network_is_cut_in_half_and_each_half_has_its_own_degrees():
    contrast = pa.contrast(pa.simulate(TEXTBOOK, 4_000, 1), runs=0)
    assert [each.degrees.edges for each in contrast.networks] == [2_000, 2_000]
    assert contrast.verdict.startswith("Between “First half” and “Second half”, no difference stands out")
    assert "not tested in a later period" in " ".join(str(contrast).split())


def test_fewer_than_a_hundred_nodes_have_no_top_hundredth():
    assert pa.contrast(pa.simulate(TEXTBOOK, 60, 1), runs=0).summary["concentration"].isna().all()


def test_the_top_hundredth_of_150_nodes_is_one_node_and_a_half():
    sizes = {"hub": 400, "second": 200} | {f"leaf{leaf}": 1 for leaf in range(147)}
    targets = np.random.default_rng(0).permutation(np.repeat(list(sizes), list(sizes.values())))
    network = pa.read([("sender", target, time) for time, target in enumerate(targets)], kind="directed")
    part = pa.analyze(network, runs=0).full
    assert pa.contrast({"a": part, "b": part}).summary["concentration"].tolist() == pytest.approx([500 / 747] * 2)


def test_the_luck_of_replayed_arrivals_is_no_difference():
    model = OTHER_KINDS["citations that age"]
    networks = [pa.simulate(model, 10_000, seed) for seed in range(30)]
    tops = [np.sort(network.degrees("in"))[-10:].sum() for network in networks]
    ordinary = np.argsort(tops)[[1, -2]]  # all but the two extremes lie between these
    contrast = pa.contrast({str(place): networks[place] for place in ordinary}, runs=20)
    assert "concentration" in set(contrast.differences["measure"])
    assert differing(contrast) == set()


def test_growing_larger_is_no_difference_in_concentration():
    networks = {str(edges): pa.simulate(OTHER_KINDS["Price"], edges, 1) for edges in (5_000, 9_500)}
    contrast = pa.contrast(networks, runs=20)
    assert contrast.summary["concentration_high"].iloc[0] < contrast.summary["concentration_low"].iloc[1]
    assert not contrast.differences.set_index("measure")["differs"]["concentration"]


def test_the_estimates_have_room_for_long_names_and_a_scale(three):
    names = ("Citations that fade with age", "wiki_talk_greek_2015.txt", "short")
    renamed = tuple(replace(each, name=name) for each, name in zip(three.networks, names, strict=True))
    panels = estimates_chart(replace(three, networks=renamed)).panels
    assert list(panels[0].y.ticks.values()) == ["Citations that\nfade with age", "wiki_…ek_2015.txt", "short"]
    assert all(2 <= np.ptp(panel.x.limits) / panel.x.step <= 4.1 for panel in panels)


def test_a_journals_figure_and_table_say_what_their_data_are(three):
    marked = replace(three, networks=tuple(replace(each, simulated=True, rejected=True) for each in three.networks))
    for chart in (estimates_chart(marked), degrees_chart(marked)):
        assert "Simulated: all. The test of fit rejects the linear model for all." in str(chart.origin)
    accented = replace(three, networks=(replace(three.networks[0], name="Barabási–Albert"), *three.networks[1:]))
    assert r"{Barab\'{a}si--Albert}" in contrast_latex(accented)


def test_a_split_outside_the_history_is_an_error_for_a_caller_and_a_note_in_a_visitors_report():
    analysis = pa.analyze(pa.simulate(TEXTBOOK, 600, 1), runs=0)
    with pytest.raises(pa.InputError, match="run from 0 to 599"):
        pa.write_report(analysis, io.BytesIO(), split="900")
    (note,) = written(analysis, [before_and_after], View(split="900"))
    assert "both before and after" in note.paragraphs[0]


@pytest.mark.parametrize("hidden", [False, True])
def test_the_exports_of_a_split_name_its_data_unless_names_are_hidden(hidden, tmp_path):
    pa.save(pa.simulate(TEXTBOOK, 600, 1), path := tmp_path / "r&d_mail.csv")
    analysis = pa.analyze(path, runs=0, hide_names=hidden)
    dataset = Dataset.of_file(analysis.original)
    split = Results.of(analysis, ["split"], View(split="300"), dataset).split
    table = next(block for block in contrast_blocks(split) if isinstance(block, Table))
    for exported in (table, estimates_chart(split), degrees_chart(split)):
        assert (set(exported.exported()["dataset"]) == {"r&d_mail.csv"}) != hidden
    assert (r"Data: r\&d\_mail.csv." in contrast_latex(split)) != hidden
    comment, rest = contrast_latex(replace(split, split_from="Ελλάδα")).split("\n", 1)
    assert "Ελλάδα" in comment
    assert rest.isascii()


def test_without_an_order_the_page_offers_to_take_one():
    session = arrive(data="example:textbook", runs=0)
    bring(session, Upload("a.csv", b"source,target\na,b\nb,c\nc,a\na,c\n"))
    assert "The rows are in time order" in [button.label for button in drawn(session, "side_by_side").button]


@pytest.mark.parametrize("beside", ["nothing", "a file", "a file under other settings"])
def test_shares_lines_reproduce_the_page(beside, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    session, analyses = arrive(data="example:textbook", runs=0), {}
    for seed, name in enumerate(["a.csv", "b.csv"][: 1 + (beside != "nothing")]):
        pa.simulate(TEXTBOOK, 1_500, seed).to_frame().to_csv(name)
        bring(session, Upload(name, Path(name).read_bytes()))
        settings = {"runs": 0, "no_loops": seed == 1 and beside.endswith("settings")}
        choose(session, **settings)
        analyses = {name: pa.analyze(name, **settings)} | analyses
    expected = pa.contrast(analyses) if len(analyses) > 1 else pa.contrast(analyses["a.csv"])
    state = {"sharing": True, "left out of side by side": {"example:textbook"}}
    *commands_shown, python = (code.value for code in drawn(session, "side_by_side", **state).code)
    exec(python, {})
    assert str(expected) in capsys.readouterr().out
    assert len(commands_shown) == (not beside.endswith("settings"))
    for command in commands_shown:
        printed = CliRunner().invoke(commands, [*shlex.split(command.replace("\\\n", ""))[1:], "--json"]).stdout
        assert json.loads(printed) == expected.to_dict()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"a": [(0, 1, 1), (1, 2, 2)]},), "from 2 to 12"),
        (({"a": [(0, 1), (1, 2)], "b": [(0, 1), (1, 2)]},), "needs the order"),
        (({"a": [(0, 1, 1), (1, 2, 2)]}, 1), "or one network and a split"),
        (([(0, 1, 1), (1, 2, 2)], 0), 'but it is "0"'),
        (([(0, 1, 1), (1, 2, 2)], 9), "both before and after"),
        (([(0, 1, 1), (1, 2, 2)], "soon"), "The split must be a number"),
    ],
)
def test_what_cannot_be_compared_gets_a_reason(arguments, message):
    with pytest.raises(pa.InputError, match=message):
        pa.contrast(*arguments)
