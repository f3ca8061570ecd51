"""What leaves the page says where it came from."""

import io
import re

import pytest

import pa_engine as pa
from pa_engine.analysis.configuration import View
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.results import Results
from pa_engine.outline.blocks import Table
from pa_engine.outline.sections import broadcasts, over_time
from pa_engine.render.gathering import written
from pa_engine.render.latex import estimates_latex
from pa_engine.render.printing import caption
from pa_engine.render.printing.sheet import _sheet
from pa_engine.render.printing.styles import STYLES
from tests.charts import marks
from tests.outline.reading import charts_in, flat, report_blocks


@pytest.fixture(scope="module")
def talk():
    dataset = Dataset.named("example:talk")
    return dataset, pa.Analysis.of(dataset.network, pa.Settings(runs=39))


@pytest.fixture(scope="module")
def blocks(talk):
    return report_blocks(talk[1], View(network="full"), ["Models"], talk[0])


def test_every_table_of_numbers_names_its_data(blocks):
    tables = [chart.exported() for chart in charts_in(blocks).values()]
    tables += [block.exported() for block in flat(blocks) if isinstance(block, Table) and block.numbers is not None]
    assert len(tables) > 10
    for table in tables:
        assert set(table["dataset"]) == {"Talk pages with bots"}
        assert table["simulated"].all()
        assert set(table["network"]) <= {"full", "reduced"}
    estimators = {estimator for table in tables for estimator in table["estimator"]}
    assert {name.partition(" by ")[0] for name in estimators} == {
        "maximum likelihood",
        "marginal likelihood",
        "forecast",
    }
    assert set(charts_in(blocks)["delta-over-time-reduced"].exported()["network"]) == {"reduced"}
    assert not any("Your" in mark.name for chart in charts_in(blocks).values() for mark in marks(chart))


@pytest.mark.parametrize("style", ["colour", "journal"])
def test_a_figure_names_its_data_and_says_that_the_model_is_rejected(blocks, style):
    chart = charts_in(blocks)["in-degrees-full-mle"]
    said = (
        "Talk pages with bots (simulated), full network; maximum likelihood. The test of fit rejects the linear model."
    )
    assert said in caption(chart)
    assert said in " ".join(text.get_text() for text in _sheet(chart, STYLES[style]).texts).replace("\n", " ")


def test_exports_of_the_windows_and_of_the_sweep_say_whether_the_model_is_rejected(talk):
    dataset, analysis = talk
    for section, network in (
        (over_time.course, "full"),
        (over_time.shares, "full"),
        (broadcasts.thresholds(), "reduced"),
    ):
        chart = next(iter(charts_in(written(analysis, [section], View(network=network), dataset)).values()))
        assert set(chart.exported()["model_rejected"]) == {analysis.part(network).envelope().rejected}


def test_the_latex_table_names_its_data_and_the_tests_result(talk):
    table = estimates_latex(Results.of(talk[1], ["test"], View(network="full"), talk[0]))
    assert (
        "Maximum-likelihood estimates of the linear preferential attachment model for Talk pages with bots (simulated)"
        in table
    )
    assert "rejects the model for the full network" in table


def test_a_users_words_stay_text_in_latex_and_in_the_report():
    network = pa.simulate(pa.UndirectedParameters(delta=-2, edges_per_node=3), 900, seed=0)
    analysis, words = pa.analyze(network, runs=0), r"<b>zq&$_,\input{zq}%"
    body = estimates_latex(Results.of(analysis, ["test"], View(words=words))).split(r"\begin{table}")[1]
    assert body.isascii()
    assert re.search(r"\$\\delta\$ & \$-\$[12]\.\d+ &", body)
    assert r"zq\&\$\_s" in body
    assert r"\input" not in body
    pa.write_report(analysis, file := io.BytesIO(), words=words)
    assert b"&lt;b&gt;zq&amp;" in file.getvalue()
    assert b"<b>zq" not in file.getvalue()
