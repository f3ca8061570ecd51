"""The verdict's rules, its sentences, the charts and the command."""

import json
import subprocess
import sys
from dataclasses import replace

import plotly.graph_objects as go
import pytest

from pa_engine import compare_models
from pa_engine.analysis.vocabulary import MESSAGES
from pa_engine.checks.broadcasts.accounts import remove_broadcasters
from pa_engine.checks.judgement import Score, judge
from pa_engine.io.files import read, save
from pa_engine.models.linear.parameters import Parameters
from pa_engine.models.linear.simulate_edges import simulate
from pa_engine.network.kinds import SIDES
from pa_engine.outline import attachment as curves
from pa_engine.outline import models as words
from pa_engine.outline.charts import models as charts
from pa_engine.render.plotly import figure
from pa_engine.stats.estimate import Interval
from verification import ladder as verification
from verification.checks import missed

BASIC = Parameters(alpha=0.3, beta=0.5, gamma=0.2, delta_in=2, delta_out=1)


def judged(misfits, gains=(0, 0, 0, 0), chance=0.03, width=0.01):
    def verdict(misfit):
        return "close" if misfit <= 0.02 else "misses" if misfit > 1.5 * chance else "unclear"

    scores = (
        Score(Interval.around(gain, width), Interval(misfit), chance, verdict(misfit))
        for misfit, gain in zip(misfits, gains, strict=True)
    )
    return judge(
        {
            name: dict.fromkeys(SIDES, score)
            for name, score in zip(("paper", "arrivals", "free", "recency"), scores, strict=False)
        }
    )


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "pa_engine", "compare", *arguments], capture_output=True, text=True)


@pytest.fixture(scope="module")
def college(real_data):
    return compare_models(remove_broadcasters(read(real_data / "temporal/CollegeMsg.txt.gz")))


@pytest.mark.parametrize(
    ("misfits", "shares", "choice"),
    [
        ((0.4, 0.1, 0.04, 0.3), (0.75, 0.15, 0.1), "free"),
        ((0.2, 0.3, 0.1, 0.3), (0, 0.5, 0.5), "free"),
        ((0.2, 0.02, 0.01, 0.01), (0.9, 0.05, 0.05), "arrivals"),
        ((0.2, 0.05, 0.04, 0.3), (0.75, 0.05, 0.2), "free"),
        ((0.2, 0.3, 0.3, 0.3), (0, 0, 1), "paper"),
    ],
)
def test_the_miss_is_shared_out_and_the_simplest_good_model_chosen(misfits, shares, choice):
    judgement = judged(misfits)
    miss = judgement.misses["in"]
    assert (miss.arrivals, miss.attachment, miss.left) == pytest.approx(shares)
    assert judgement.for_degrees == choice


def test_a_misfit_or_a_gain_within_chance_does_not_unseat_the_paper():
    judgement = judged((0.2, 0.01, 0.01, 0.01), (0, 0, 0, 0.1), chance=0.2, width=0.2)
    assert (judgement.misses, judgement.for_degrees, judgement.for_prediction) == ({}, "paper", "paper")
    assert judged((0.02,) * 4, (0, 0, 0.01, 0.1)).for_prediction == "recency"


@pytest.mark.parametrize(
    ("theta", "answer"),
    [
        (Interval(0.994, 0.981, 1.006), "attachment is linear (θ = 0.994; 0.981 to 1.006)"),
        (Interval(1.1, 0.7, 1.5), "cannot be told from linear"),
        (Interval(0.97, 0.96, 0.98), "is nearly linear ("),
        (Interval(0.7, 0.6, 0.8), "slower than linear (θ = 0.70; 0.60 to 0.80)"),
        (Interval(1.3, 1.2, 1.4), "faster than linear"),
        (Interval(), "do not pin the exponent down"),
    ],
)
def test_is_attachment_linear(theta, answer):
    fitted = compare_models(simulate(BASIC, 1_000, seed=1), runs=0).ladder["in"]
    said = curves.linearity(replace(fitted, exponent=replace(fitted.exponent, theta=theta)), MESSAGES, "in")
    assert answer in said.replace("\xa0", " ")


def test_the_verdict_on_college_messages(college):
    first, _, advice = words.verdict(college, MESSAGES, "the reduced network")
    assert "reduced network's in-degrees, typically by a factor of 1.8. Uneven arrivals explain 96%" in first
    assert "To foresee the next message, use “recency”: it typically gives the true recipient 8.1 times" in advice
    assert "Once recency is counted, 23% (" in curves.lean(college.ladder["in"], MESSAGES, "in")
    assert "470 times as likely to send a message just after it sent one" in curves.recency(
        college.ladder["out"], MESSAGES, "out"
    )
    assert words.scores_table(college, MESSAGES)["Gain, recipients"][4] == "2.10\n1.89 to 2.30"


def test_charts_are_valid_and_draw_the_results(college):
    attachment, recency = (
        charts.attachment_charts(college.ladder, MESSAGES),
        charts.recency_charts(college.ladder, MESSAGES),
    )
    scores, envelopes = (
        charts.scores_chart(college, MESSAGES),
        charts.envelope_charts(college, "free", MESSAGES, limit_law=True),
    )
    for chart in (*attachment, *recency, scores, *envelopes):
        go.Figure(figure(chart).to_dict())

    def drawn(chart, name):
        return next(trace for trace in figure(chart).data if trace["name"] == name)

    fitted = college.ladder["out"]
    assert drawn(attachment[1], "Fitted")["y"] == pytest.approx(fitted.attachment["weight"].tolist(), rel=1e-4)
    assert drawn(recency[1], "Since it received one")["y"] == pytest.approx(
        fitted.since_other["weight"].tolist(), rel=1e-4
    )
    gains = college.summary["gain"].xs("out", level="side").tolist()
    assert drawn(scores, "Senders")["x"] == pytest.approx(gains, rel=1e-4)


@pytest.mark.parametrize("runs", [0, 2, 10])
def test_a_side_without_results_has_a_reason_and_no_chart(runs):
    comparison = compare_models(simulate(replace(BASIC, alpha=1, beta=0, gamma=0), 2_000, seed=1), runs)
    assert words.cautions(comparison.ladder, MESSAGES)[0].startswith("Senders have no results: fewer than 100")
    assert [chart.name for chart in charts.attachment_charts(comparison.ladder, MESSAGES)] == ["attachment-in"]
    assert set(words.scores_table(comparison, MESSAGES)["Gain, senders"]) == {"–"}
    assert ("at least 10 runs" in words.verdict(comparison, MESSAGES, "the full network")[0]) == (runs < 10)
    assert "NaN" not in figure(charts.scores_chart(comparison, MESSAGES)).to_json()


def test_the_command_gives_the_librarys_numbers_and_saves_a_network(tmp_path):
    network = simulate(BASIC, 2_000, seed=1)
    save(network, tmp_path / "in.csv")
    options = ("--runs=3", "--seed=7", "--json", "--simulate=recency", f"--output={tmp_path / 'out.csv'}")
    printed, expected = json.loads(command(tmp_path / "in.csv", *options).stdout), compare_models(network, 3, 7)
    assert printed["models"] == expected.to_dict()["models"]
    assert (printed["network"], printed["provenance"]["settings"]["runs"]) == ("full", 3)
    assert read(tmp_path / "out.csv").targets.tolist() == expected.simulate("recency", 7).targets.tolist()


def test_the_command_follows_the_verdicts_network_unless_told():
    assert "Judging the reduced network's degrees" in command("example:talk", "--runs=0").stdout
    assert "Judging the full network's degrees" in command("example:talk", "--runs=0", "--network=full").stdout


@pytest.mark.parametrize(
    ("option", "message"),
    [("--seed=0", "at least 200 edges"), ("--runs=-1", "runs must be"), ("--simulate=free", "go together")],
)
def test_the_command_refuses_with_one_message(tmp_path, option, message):
    save(simulate(BASIC, 10, seed=1), tmp_path / "in.csv")
    done = command(tmp_path / "in.csv", option)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.long
def test_the_claims_hold_for_the_networks_of_the_design_and_for_those_that_judge_it(real_data):
    results = verification.measure(real_data)
    assert [missed(verification.claims(results, group)) for group in verification.GROUPS] == [{}, {}]
