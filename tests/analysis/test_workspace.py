"""A result's key follows from its function and its arguments."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import pa_engine as pa
from pa_engine.analysis.workspace import Workspace
from pa_engine.checks.broadcasts import chance
from pa_engine.models.ladder.fitting import fit_ladder
from pa_engine.runtime.cache import Cache
from tests.networks import TEXTBOOK


def listed(*arguments):
    return list(arguments)


def supplied(executor=None, progress=None):
    progress(1, 2)
    return [executor]


def test_equal_arguments_share_a_result_and_no_others_do():
    def values():
        arrays = [np.zeros(4, np.int32), np.zeros(2, np.int64), np.zeros((1, 2), np.int64), np.ones(2, np.int64)]
        networks = [pa.simulate(TEXTBOOK, 50, seed) for seed in (1, 2)]
        return [1, 1.0, True, "1", None, (1,), range(1), pa.Settings(), pa.Settings(seed=1), *arrays, *networks]

    cache = Cache()
    first, again = ([Workspace(cache=cache).result(listed, value) for value in values()] for _ in range(2))
    assert len(set(map(id, first))) == len(first)
    assert list(map(id, first)) == list(map(id, again))


@pytest.mark.parametrize("function", [lambda: 1, partial(listed, 1), pa.Settings().__repr__, [].copy])
def test_a_function_with_hidden_inputs_is_refused(function):
    with pytest.raises(TypeError, match="can be cached"):
        Workspace().result(function)


@pytest.mark.parametrize("argument", [[1], {"a": 1}, object(), np.array([None]), Workspace(later=[])])
def test_an_argument_that_has_no_sure_key_is_refused(argument):
    with pytest.raises(TypeError):
        Workspace().result(listed, argument)


def test_the_executor_and_the_progress_are_no_part_of_the_key():
    cache, told = Cache(), []
    assert Workspace("pool", lambda *said: told.append(said), cache).result(supplied, task="Work") == ["pool"]
    assert told == [("Work", 1, 2)]
    assert Workspace(cache=cache).has(supplied)


def test_a_reduced_network_is_never_hashed_and_its_delta_never_refitted(monkeypatch):
    monkeypatch.delattr(chance, "fit_offsets")
    analysis = pa.Analysis.of(pa.example("talk"), pa.Settings(runs=0, hide_names=True), Workspace(cache=Cache()))
    analysis.complete()
    assert analysis.removes_edges
    assert not any("sha256" in vars(part.network) for part in analysis.parts)


def test_a_final_analysis_goes_on_from_the_provisional_runs():
    network, cache, told = pa.simulate(TEXTBOOK, 100_000, seed=0), Cache(), []
    analysis = pa.Analysis.of(network, pa.Settings(), Workspace(cache=cache, later=[]))
    first = analysis.full.envelope()["in"].simulations
    final = replace(analysis, workspace=Workspace(cache=cache, progress=lambda *said: told.append(said)))
    assert final.full.envelope()["in"].simulations[:20] == first
    assert (len(first), final.full.envelope().runs) == (20, 199)


def test_the_ladder_is_lazy_and_follows_the_period():
    network = pa.simulate(TEXTBOOK, 3_000, seed=1)
    analysis = pa.analyze(network, runs=2, seed=3, since=1_000, until=2_499)
    assert not analysis.workspace.has(fit_ladder, network, analysis.full.period)
    assert analysis.models.to_dict() == pa.compare_models(network, 2, 3, period=pa.Period(1_000, 2_500)).to_dict()
    assert analysis.workspace.has(fit_ladder, network, analysis.full.period)
    assert analysis.full.compared_models(21).runs == 21
    assert analysis.full.synthetic("free") is analysis.full.synthetic("free")
