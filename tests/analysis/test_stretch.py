import json

import numpy as np
import pytest
from typer.testing import CliRunner

import pa_engine as pa
from pa_engine.analysis.configuration import Configuration, View
from pa_engine.analysis.stretch import pinned, story_of
from pa_engine.cli import commands


@pytest.fixture(scope="module")
def talk():
    return pa.analyze(pa.example(), runs=0)


@pytest.mark.parametrize(("story", "network"), [(25, "reduced"), ("full:25", "full"), ("reduced:25", "reduced")])
def test_a_window_and_its_range_are_one_stretch(talk, story, network):
    for told in (story_of(talk, View(story=form)) for form in (story, pinned(talk, View(story=story)))):
        assert (told.network, told.window, told.told.period) == (network, 25, (48_000, 50_000))


def test_a_range_that_is_all_removed_is_told_in_the_full_network(talk):
    told = story_of(talk, View(story="reduced:40000-40500"))
    assert (told.network, told.window, told.told.senders["node"].tolist()) == ("full", None, ["SurveyBot"])


def test_a_number_in_a_link_stays_a_number_and_nonsense_is_named():
    assert Configuration.from_link({"story": ["3"]})[0].view.story == 3
    assert Configuration.from_link({"story": ["half:3"]})[1] == ["story"]


@pytest.mark.parametrize("story", ["2", "full:2"])
def test_fit_and_report_tell_the_same_story(story, tmp_path):
    pa.save(pa.example().select(np.isin(np.arange(69_250) // 1000, (39, 40))), file := tmp_path / "log.csv")
    given = [str(file), "--runs=0", "--json", f"--story={story}"]
    fit, report = (
        json.loads(CliRunner().invoke(commands, [*verb, *given], catch_exceptions=False).stdout)["story"]
        for verb in (["fit"], ["report", f"--output={tmp_path / 'r.html'}"])
    )
    assert fit == report
    assert fit["network"] == ("full" if story == "full:2" else "reduced")
