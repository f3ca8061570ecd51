import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from verification import nodes as verification
from verification.checks import missed


@pytest.mark.parametrize("name", ["directed", "citations that age", "two-mode, no repeats"])
def test_the_band_holds_the_models_own_nodes(name):
    assert missed(verification.band(name, 1, edges=4_000)) == {}


def test_the_path_is_the_nodes_degree_and_a_fit_node_leaves_the_band():
    network, _ = verification.grow(10_000, 1, fitness=lambda _, n: 1 + 5.0 * (np.arange(n) == 200), delta=5)
    followed = pa.follow_node(network, 200)
    path = followed.path
    assert path["degree"].tolist() == [np.count_nonzero(network.targets[:edges] == 200) for edges in path["edges"]]
    assert path["edges"].iloc[[0, -1]].tolist() == [np.argmax(network.sources == 200) + 1, 10_000]
    assert path["degree"].iloc[-1] > path["high"].iloc[-1]
    assert "ends above the band" in followed.verdict


def test_in_a_period_the_band_starts_from_the_degree_then():
    network = pa.example("barabasi-albert")
    period, name = pa.find_period(network, 2_000, 5_000), network.names(np.array([7]))[0]
    first, last = pa.follow_node(network, name, since=2_000, until=5_000).path.iloc[[0, -1]].to_dict("records")
    assert (first["edges"], last["edges"]) == period
    assert first["low"] == first["high"] == np.count_nonzero(network.ends("all")[: 2 * period.start] == 7)


def test_a_hub_cannot_have_more_partners_than_there_are():
    network = pa.example("ratings")
    assert pa.follow_node(network, "film1").path["high"].max() < np.count_nonzero(network.degrees("out"))


def test_a_name_in_both_modes_goes_by_the_side_or_its_mode():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"user": random.integers(20, size=500), "film": random.integers(10, size=500)})
    network = pa.read(frame, kind="two-mode", order="file", source="user", target="film")
    degrees = {"in": (frame["film"] == 3).sum(), "out": (frame["user"] == 3).sum()}
    for name, asked, side in (
        ("3", "in", "in"),
        (" 3", "out", "out"),
        ("user 3", "in", "out"),
        ("film 3", "out", "in"),
    ):
        followed = pa.follow_node(network, name, asked)
        assert (followed.side, followed.path["degree"].iloc[-1]) == (side, degrees[side])
    assert pa.follow_node(network, "15", "in").side == "out"


def test_what_has_no_path_gets_a_reason():
    network = pa.example("talk")
    with pytest.raises(pa.InputError, match="has no “user”"):
        pa.follow_node(network, "user")
    with pytest.raises(pa.InputError, match="came too late"):
        pa.follow_node(network, network.names(np.array([network.nodes - 1]))[0], until="2021")
