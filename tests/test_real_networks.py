"""Real and independently simulated networks, against the answers of a separate implementation."""

import numpy as np
import pytest

import pa_engine as pa

GREEK, COLLEGE = "wiki_talk/wiki_talk_el.txt", "temporal/CollegeMsg.txt.gz"


@pytest.fixture(scope="module")
def read(real_data):
    """Reads a network as directed, which is what these answers are for. PubMed's would be told as citations."""
    return lambda name: pa.read(
        real_data / name,
        order="file" if name.startswith("simulated") else None,
        kind="directed" if "pubmed" in name else None,
    )


def values(estimates):
    return {name: estimate["value"] for name, estimate in estimates.items()}


def test_every_expected_estimate_is_matched(read, expected):
    with_estimates = {name: answers for name, answers in expected.items() if "full" in answers}
    assert len(with_estimates) >= 17
    for name, answers in with_estimates.items():
        result = pa.analyze(read(name), threshold=40, window=10_000, runs=0).to_dict()
        assert sorted(account["node"] for account in result["broadcasters"]) == answers.get("broadcasters", []), name
        for network in {"full", "reduced"} & set(answers):
            for key, answer in answers[network].items():
                ours = result[network]
                if key.startswith("window_"):
                    found = [window[key.removeprefix("window_")]["value"] for window in ours["windows"]]
                else:
                    found = values(ours[key]) if key in ("mle", "snapshot") else ours[key]
                assert found == pytest.approx(answer, rel=1e-6, abs=0), (name, network, key)


def test_the_authors_own_values_are_matched(read, expected):
    authors = {name: answers["netEst"] for name, answers in expected.items() if "netEst" in answers}
    assert authors
    for name, theirs in authors.items():
        network = read(name)
        for key, ours, tolerance in (("mle", pa.fit(network), 0.001), ("snapshot", pa.fit_snapshot(network), 0.01)):
            assert {delta: ours[delta].value for delta in theirs[key]} == pytest.approx(theirs[key], rel=tolerance)


def test_the_greek_story(read):
    analysis = pa.analyze(read(GREEK), runs=0)
    assert [spike.senders for spike in analysis.full.spikes] == [("35", "34"), ("34",)]
    assert analysis.reduced.spikes == []
    changes = analysis.full.change_points
    assert min(abs(change - 143_675) for change in changes["in"]) <= 2000
    assert max(len(changes["in"]), len(changes["out"])) <= 10


def test_the_second_detector_sees_through_interleaved_traffic(read):
    frame, random = read(GREEK).to_frame(), np.random.default_rng(0)
    ordinary = pa.remove_broadcasters(read(GREEK)).to_frame()
    rows = np.repeat(np.arange(len(frame)), 1 + (np.arange(len(frame)) % 4 == 3))
    mixed, added = frame.iloc[rows].reset_index(drop=True), np.diff(rows, prepend=-1) == 0
    mixed.loc[added, ["source", "target"]] = ordinary[["source", "target"]].to_numpy()[
        random.integers(len(ordinary), size=added.sum())
    ]
    network = pa.Network.from_frame(mixed, ties="kept")
    by_runs = pa.analyze(network, runs=0)
    assert by_runs.broadcasts.accounts.empty
    assert set(by_runs.full.spikes[0].senders) == {"34", "35"}
    assert pa.find_broadcasters(network, detector="fan-out")["node"].tolist()[:2] == ["34", "35"]
    assert pa.analyze(network, runs=0, detector="fan-out").subject.name == "reduced"
    undated = pa.Network.from_frame(mixed[["source", "target"]], order="file")
    assert {"34", "35"} <= set(pa.find_broadcasters(undated, detector="fan-out")["node"])


@pytest.mark.parametrize("name", ["simulated/wdnet_sublinear.csv.gz", GREEK, COLLEGE])
def test_the_test_of_fit_rejects(read, name):
    assert pa.envelope(read(name)).rejected


def test_the_test_of_fit_accepts_the_true_model(read):
    network = read("simulated/wdnet_basic.csv.gz")
    assert sum(pa.envelope(network, seed=seed).rejected for seed in range(10)) <= 1


@pytest.mark.parametrize(("name", "misfits"), [(GREEK, [0.19, 0.32]), (COLLEGE, [0.27, 0.39])])
def test_the_misfits_match_an_independent_prototype(read, name, misfits):
    assert pa.envelope(pa.remove_broadcasters(read(name))).summary["misfit"].tolist() == pytest.approx(
        misfits, abs=0.02
    )


def test_a_log_that_begins_in_mid_life_is_called_so(read):
    basic = read("simulated/wdnet_basic.csv.gz")
    networks = [basic.select(np.arange(basic.edges) >= 50_000), basic, read(GREEK), read("simulated/wdnet_five.csv.gz")]
    said = ["mid-life" in pa.analyze(network, runs=0).verdict for network in networks]
    assert said == [True, False, False, False]


def test_coarse_times(read):
    analysis = pa.analyze(read("temporal/pubmed-edges.csv.gz"), runs=0)
    assert (analysis.reduced, len(analysis.broadcasts.accounts)) == (None, 0)
    assert "five shares span every order" in analysis.verdict
    assert "δ_out has no estimate" in analysis.verdict
    assert "full network" in analysis.verdict
