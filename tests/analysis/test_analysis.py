import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.analysis.workspace import Workspace
from pa_engine.models.ladder.fitting import fit_lean
from pa_engine.outline import findings as said
from pa_engine.outline import goodness as judged
from pa_engine.runtime.cache import Cache
from pa_engine.runtime.resources import DATA_FOLDER
from tests.networks import DUTCH, TEXTBOOK, awkward_networks, network_of, pairs_of

AWKWARD = awkward_networks()


def findings(analysis):
    return said.findings(Results.of(analysis))


def sizes(analysis):
    return said.sizes(Results.of(analysis))


def fit_verdict(part):
    return judged.fit_verdict(NetworkResults.of(part, ["test"]))


@pytest.fixture(scope="module")
def talk():
    return pa.example("talk")


def test_the_json_has_its_fixed_form(talk):
    result = json.loads(json.dumps(pa.analyze(talk, runs=39).to_dict(), allow_nan=False))
    released = {"edges": 69_250, "nodes": talk.nodes, "order": "time", "ties": "kept", "skipped_rows": 0}
    assert result["input"].items() >= released.items()
    assert result["broadcasters"][0].items() >= {"node": "NewsletterBot", "longest_run": 4500, "sent": 4500}.items()
    assert result["provenance"].items() >= {"version": pa.__version__, "sha256": talk.sha256, "seed": 0}.items()
    full = result["full"]
    assert list(full["mle"]) == ["alpha", "beta", "gamma", "xi", "rho", "delta_in", "delta_out"]
    assert full["snapshot"]["beta"]["low"] < full["snapshot"]["beta"]["value"] < full["snapshot"]["beta"]["high"]
    assert full["windows"][1].items() >= {"first_edge": 2000, "edges": 2000, "start": f"{talk.times[2000]}Z"}.items()
    unbounded = next(w["delta_in"] for w in full["windows"] if w["delta_in"]["status"] == "unbounded")
    assert (unbounded["value"], unbounded["high"]) == (None, None)
    assert unbounded["low"] > 0
    assert full["goodness"]["in"]["p_value"] == 0.025
    assert result["reduced"]["change_points"] == {"in": [], "out": []}


def test_no_runs_no_order_and_coarse_times_leave_their_parts_null(talk):
    unsimulated = pa.analyze(talk, runs=0).to_dict()["full"]
    assert (unsimulated["goodness"], unsimulated["snapshot"]["alpha"]["low"]) == (None, None)
    unordered = pa.analyze(AWKWARD["no order"]).to_dict()
    assert (unordered["reduced"], unordered["full"]["mle"], unordered["full"]["windows"]) == (None, None, [])
    assert unordered["full"]["goodness"]["out"]["estimator"] == "snapshot"
    assert pa.analyze(AWKWARD["coarse times"], runs=0).to_dict()["reduced"] is None


@pytest.mark.parametrize("network", AWKWARD.values(), ids=AWKWARD)
def test_awkward_networks_get_strict_json_and_sentences_without_nonsense(network):
    analysis = pa.analyze(network, runs=39)
    json.dumps(analysis.to_dict(), allow_nan=False)
    words = " ".join([analysis.verdict, *(finding.text for finding in findings(analysis))])
    assert not {"nan", "inf", "None", "–"} & set(words.replace(".", " ").split())
    assert pa.robustness(analysis)["edges"].iloc[0] == network.edges
    assert pa.sweep_threshold(analysis).empty == (analysis.reduced is None)


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("undirected", "looks undirected"),
        ("one sender", "surroundings of one node"),
        ("coarse times", "times are coarse"),
    ],
)
def test_the_verdict_first_says_what_limits_it(name, phrase):
    assert phrase in pa.analyze(AWKWARD[name], runs=0).verdict


def test_a_test_without_power_never_speaks_for_the_model(talk):
    small, large = (pa.analyze(pa.simulate(TEXTBOOK, edges, seed=1)).full for edges in (150, 50_000))
    assert "says little for the model" in fit_verdict(small)
    assert "does not prove the model" in fit_verdict(large)
    assert "was not tested" in fit_verdict(pa.analyze(talk, runs=20).full)
    assert "misses the full network's in-degrees and out-degrees" in fit_verdict(pa.analyze(talk).full)


def test_the_default_example_tells_the_papers_story(talk):
    concentration, distortion, change = findings(pa.analyze(talk, runs=0))
    received = np.sort((reduced := pa.remove_broadcasters(talk)).degrees("in"))[::-1]
    assert concentration.headline == f"The top 1% receive {received[: reduced.nodes // 100].sum() / reduced.edges:.0%}"
    assert "“NewsletterBot”" in distortion.text
    assert distortion.text.endswith("the spike is gone.")
    assert change.headline == "No lasting change found"
    assert not set("δαβγξρ") & set(str([concentration, distortion, change]))


def test_a_spike_with_no_flagged_account_names_its_sender(talk):
    distortion = findings(pa.analyze(talk, threshold=10_000, runs=0))[1]
    assert distortion.headline == "No account is flagged, but there is a spike"
    assert "“NewsletterBot”" in distortion.text


@pytest.mark.parametrize(
    ("since", "until", "edges"),
    [
        ("2020-02", None, (2, 5)),
        (None, "2020-01-31", (0, 2)),
        ("2020", "2020", (0, 4)),
        ("2020-01-31T23:30+01:00", "2020-02-01 00:00", (1, 3)),
        ("1500", "9999", (0, 5)),
    ],
)
def test_a_period_includes_both_ends_whole(since, until, edges):
    times = ["2020-01-01 00:00", "2020-01-31 23:00", "2020-02-01 00:00", "2020-12-31 12:00", "2021-01-01 00:00"]
    assert pa.find_period(network_of([(1, 2)] * 5, pd.to_datetime(times).as_unit("ns")), since, until) == edges


@pytest.mark.parametrize(
    ("since", "message"),
    [
        ("01/02/2022", "must be a date"),
        ("20220101", "must be a date"),
        ("NaT", "must be a date"),
        ("", "must be a date"),
        ("2030", "No edge lies"),
    ],
)
def test_a_bad_period_is_refused(talk, since, message):
    with pytest.raises(pa.InputError, match=message):
        pa.analyze(talk, since=since)


def test_a_period_of_steps_means_the_same_edges_in_the_reduced_network(talk):
    analysis = pa.analyze(replace(talk, times=None, order="file"), since=60_000, runs=0)
    assert (analysis.full.period, analysis.reduced.period) == ((60_000, 69_250), (50_750, 60_000))


def test_first_contacts_and_loops():
    network = network_of([(1, 2), (1, 2), (2, 2), (2, 1), (2, 2), (3, 3)])
    assert pairs_of(pa.analyze(network, first_contacts=True, runs=0).full.network) == [
        ("1", "2"),
        ("2", "2"),
        ("2", "1"),
        ("3", "3"),
    ]
    assert pairs_of(pa.analyze(network, first_contacts=True, no_loops=True, runs=0).full.network) == [
        ("1", "2"),
        ("2", "1"),
    ]


def test_the_sweep_and_the_checks_equal_separate_analyses(talk):
    analysis = pa.analyze(talk, runs=20)
    sweep, checks = pa.sweep_threshold(analysis).set_index("threshold"), pa.robustness(analysis).set_index("check")
    assert sweep.loc[200, ["broadcasters", "share_removed"]].tolist() == pytest.approx([3, 9100 / 69_250])
    assert sweep.loc[200, "delta_in"] == pa.fit(pa.remove_broadcasters(talk, 200))["delta_in"].value
    assert checks.loc["Reduced network", "misfit_in"] == analysis.reduced.envelope()["in"].misfit
    second_half = pa.fit(analysis.reduced.network, pa.Period(30_000, 60_000))
    assert checks.loc["Second half, reduced", "delta_out_high"] == second_half["delta_out"].high


def test_a_window_without_its_busiest_sender(talk):
    story = pa.explain_window(talk, 40_000, 2000)
    assert story.senders.iloc[0].tolist() == ["SurveyBot", 750, 0.375]
    assert story.runs.iloc[0, :3].tolist() == ["SurveyBot", 750, 40_000]
    without = pa.remove_broadcasters(talk, 10**6, drop="SurveyBot")
    assert story.without["delta_in"] == pa.fit(without, pa.Period(39_150, 40_400))["delta_in"]


def test_hidden_names_change_no_number_and_appear_nowhere(talk):
    shown, hidden = (pa.analyze(talk, runs=0, keep="SurveyBot", hide_names=hide).to_dict() for hide in (False, True))
    assert hidden["reduced"]["mle"] == shown["reduced"]["mle"]
    assert "Bot" in json.dumps(shown)
    assert "Bot" not in json.dumps(hidden)
    assert "user" not in json.dumps(hidden)


def test_only_what_changed_is_computed_again(talk):
    cache = Cache()

    def reduced(**settings):
        return pa.Analysis.of(talk, pa.Settings(runs=20, **settings), Workspace(cache=cache)).reduced

    assert reduced().envelope() is reduced(window=500).envelope() is reduced(threshold=90).envelope()
    assert reduced().envelope() is not reduced(threshold=200).envelope()
    assert reduced().windows is not reduced(window=500).windows


def test_a_slow_envelope_is_provisional_and_ends_on_the_same_numbers():
    network, cache, runs = pa.simulate(TEXTBOOK, 100_000, seed=0), Cache(), []
    while runs[-1:] != [199]:
        part = pa.Analysis.of(network, pa.Settings(), Workspace(cache=cache, later=(later := []))).full
        runs.append(part.envelope().runs)
        assert ("still running" in fit_verdict(part)) == bool(later) == (runs[-1] < 199)
        for work in later:
            work()
    assert runs == [20, 80, 199]
    assert part.envelope().summary.equals(pa.envelope(network).summary)


def test_a_pseudonym_is_never_a_real_name():
    network = network_of([("node-2", "node-1"), ("node-1", "node-3"), ("node-2", "node-3")])
    hidden = pa.analyze(network, runs=0, drop="node-2", hide_names=True)
    again = pa.Analysis.of(network, hidden.settings)
    assert (hidden.settings.drop, again.reduced.network.edges) == (("hidden-node-1",), 1)


def test_a_part_of_a_file_does_not_claim_the_files_hash():
    network = pa.read(DATA_FOLDER / "sample.csv")
    part = network.select(np.arange(network.edges) < 100)
    assert [pa.analyze(n, runs=0).provenance["sha256_of"] for n in (network, part)] == ["file", "edges"]


@pytest.mark.parametrize("parameters", [DUTCH, TEXTBOOK])
def test_the_second_detector_does_not_take_the_model_for_broadcasts(parameters):
    settings = pa.Settings(detector="fan-out")
    analyses = [pa.Analysis.of(pa.simulate(parameters, 50_000, seed), settings) for seed in range(60)]
    assert sum(len(analysis.removal.bursts) > 0 for analysis in analyses) > 3
    assert sum(analysis.has_broadcasts for analysis in analyses) <= 3


def test_what_is_left_out_or_not_scored_is_said(talk):
    analysis = pa.analyze(talk, until="2021", no_loops=True, runs=0)
    assert "loops are left out" in sizes(analysis)
    assert f"Only the {analysis.full.period.stop:,} messages from 1 Jan 2021 to 31 Dec 2021 are scored" in sizes(
        analysis
    )
    assert findings(analysis)[1].headline == "No account is flagged in this period"


def test_no_account_is_blamed_for_a_spike_that_it_did_not_make(talk):
    assert pa.analyze(pa.example("changing"), window=10, runs=0).full.spikes == []
    uniform = replace(TEXTBOOK, delta_in=float("inf"))
    steady = replace(TEXTBOOK, delta_in=0.3)
    network = pa.simulate_stretches([(steady, 20_000), (uniform, 3000), (steady, 20_000)], seed=0)
    assert "no single node is behind it" in findings(pa.analyze(network, runs=0))[1].text
    assert (
        "lacks that spike, but has one on 6 Apr 2024" in findings(pa.analyze(talk, keep="WelcomeBot", runs=0))[1].text
    )


def test_an_account_is_never_silently_left_undropped():
    with pytest.raises(pa.InputError, match="order"):
        pa.analyze(AWKWARD["no order"], drop="0")
    coarse = pa.analyze(AWKWARD["coarse times"], drop="0", runs=0)
    assert coarse.subject.network.edges < coarse.full.network.edges
    assert findings(coarse)[1].headline == "This file cannot tell"


def test_a_page_does_not_wait_for_a_large_networks_lean(monkeypatch):
    monkeypatch.setattr("pa_engine.analysis.network_analysis._QUICK_LEAN_EDGES", 2_000)
    network, cache = pa.simulate(TEXTBOOK, 3_000, 1), Cache(2**30)

    def lean(later):
        return pa.Analysis.of(network, pa.Settings(), Workspace(cache=cache, later=later)).full.lean

    later = []
    assert lean(later) is None
    later.pop()()
    assert lean(later) == pa.compare_models(network, runs=0).ladder["in"].lean
    assert later == []


def test_provisional_results_firm_up_though_the_cache_cannot_hold_a_pages_networks(monkeypatch):
    monkeypatch.setattr("pa_engine.analysis.network_analysis._QUICK_LEAN_EDGES", 1)
    network = pa.example("talk")
    monkeypatch.setattr("pa_engine.runtime.cache.LARGE_BYTES", network.nbytes // 2, raising=False)
    cache, settings = Cache(2.5 * network.nbytes), pa.Settings(runs=0, hide_names=True, no_loops=True)

    def left_for_later():
        Results.of(pa.Analysis.of(network, settings, Workspace(cache=cache, later=(later := []))), ["lean"])
        return later

    left_for_later().pop()()
    assert left_for_later() == []


def test_a_page_does_not_wait_for_a_lean_that_another_thread_is_fitting():
    network, cache, later = pa.simulate(TEXTBOOK, 3_000, 1), Cache(2**30), []
    part = pa.Analysis.of(network, pa.Settings(), Workspace(cache=cache, later=later)).full
    key = part.workspace._call_key(fit_lean, (part.network, part.period))
    meanwhile = []
    cache.get(key, lambda: meanwhile.append(part.lean) or "fitted")
    assert (meanwhile, len(later), part.lean) == ([None], 1, "fitted")
