"""Sentences on the networks where a careless one would be false."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.analysis.configuration import View
from pa_engine.analysis.results import Results
from pa_engine.analysis.vocabulary import MESSAGES
from pa_engine.outline.blocks import Control, Text
from pa_engine.outline.charts.axes import degree_axis
from pa_engine.outline.charts.spec import Line, Rules
from pa_engine.outline.charts.timeline import delta_over_time, shares_over_time
from pa_engine.outline.distortion import sweep_verdict
from pa_engine.outline.documents import ANSWER, page_applies
from pa_engine.outline.findings import findings, sizes
from pa_engine.outline.history import course_title, stability
from pa_engine.outline.methods import methods
from pa_engine.outline.popularity import answer
from pa_engine.outline.premises import snapshot_caveat
from pa_engine.outline.sections import degrees, ladder, over_time
from pa_engine.render.gathering import written
from tests.charts import marks
from tests.networks import TEXTBOOK, network_of
from tests.outline.reading import UNREADABLE, cards_in, charts_in, figure, report_blocks, texts_in


@pytest.fixture(scope="module")
def greek(real_data):
    return pa.Analysis.of(pa.read(real_data / "wiki_talk/wiki_talk_el.txt"), pa.Settings(runs=0))


def analysis_of(network, **settings):
    return pa.Analysis.of(network, pa.Settings(**{"runs": 0} | settings))


def test_the_answer_comes_first_and_explains_delta_before_it_uses_it(greek):
    kind, said, *_ = (block for block in written(greek, ANSWER) if isinstance(block, Text) and any(block.paragraphs))
    assert "directed network" in kind.paragraphs[0]
    plain, checks, in_delta = said.paragraphs
    assert plain.startswith("In the reduced network, messages lean strongly")
    assert "accounts that were chosen before" in checks
    assert 15 <= int(re.search(r"Once recency is counted, (\d+)%", checks)[1]) <= 28
    assert "δ" not in kind.paragraphs[0] + plain + checks
    assert in_delta.index("head start, δ") < in_delta.index("δ_in is")


def test_uniform_choice_among_items_is_no_lean():
    random = np.random.default_rng(0)
    items = random.integers(500, size=(2, 40_000))
    senders = np.where(random.random(40_000) < 0.02, items[1], 500 + random.integers(5000, size=40_000))
    verdict = analysis_of(network_of(np.column_stack([senders, items[0]]), kind="directed")).verdict
    assert "popularity plays no clear part among the nodes that were chosen before" in verdict
    assert "strongly" not in verdict


def test_a_kept_broadcasters_spike_remains(greek):
    assert "a spike remains" in findings(Results.of(greek.varied(keep="35")))[1].text


def test_a_period_that_is_all_spike_names_who_made_it(greek):
    results = Results.of(greek.varied(window=2000, since="2015-03", until="2015-04"))
    assert course_title(results.full).endswith("spikes beyond any finite value")
    assert re.search(r"has a spike.*“35”", findings(results)[1].text)


@pytest.mark.parametrize("window", [100, 500, 10_000])
def test_the_card_and_the_chart_agree_at_any_window(greek, window):
    results = Results.of(greek.varied(window=window))
    card = findings(results)[1].text
    assert card == findings(Results.of(greek))[1].text
    assert ("the spike is gone" in card) == (not re.search("spikes|has a spike", course_title(results.reduced)))


@pytest.mark.parametrize("name", ["temporal/CollegeMsg.txt.gz", "wiki_talk/wiki_talk_el.txt"])
def test_the_largest_change_is_the_largest_in_the_tables(real_data, name):
    results = Results.of(analysis_of(pa.read(real_data / name)))
    steps = pd.concat(
        np.log(rows.set_index("start")[f"delta_{side}"].clip(1e-9, 1e9)).diff().abs()
        for side, rows in results.subject.stretches.items()
    )
    time = steps.idxmax()
    assert findings(results)[2].headline == f"Largest change: {time.day} {time:%b %Y}"


def test_findings_are_about_the_period_and_the_verdicts_network(greek):
    since = greek.varied(since="2012")
    assert findings(Results.of(since))[0].headline == "The top 1% receive 56%"
    assert findings(Results.of(since.varied(threshold=10**6)))[0].headline == "The top 1% receive 38%"
    earlier = written(greek.varied(since="2008", until="2009"), ANSWER)
    longest = f"{greek.broadcasts.bursts['size'].max():,}"
    assert not re.search(f"2015|{longest}", " ".join(texts_in(earlier)))


def test_a_larger_misfit_never_reads_as_the_fit(greek):
    blocks = written(greek.varied(runs=10), [ladder.scores], View(network="full"))
    (table,) = (block.cells for block in blocks if hasattr(block, "cells"))
    for column in table.filter(like="Misfit"):
        verdicts = {float(cell.split("\n")[0]): cell.split("\n")[-1] for cell in table[column]}
        nearest_miss = min(misfit for misfit, verdict in verdicts.items() if verdict == "a miss")
        assert all(verdict.endswith("a miss") for misfit, verdict in verdicts.items() if misfit > nearest_miss)
        assert all((verdict == "close") == (misfit <= 0.02) for misfit, verdict in verdicts.items() if misfit != 0.02)
    assert "no clear miss" not in " ".join(texts_in(blocks))


def test_the_methods_say_what_the_code_does():
    def paragraph(network, runs=0):
        return methods(Results.of(analysis_of(network, runs=runs), ["test"]))

    network = pa.simulate(TEXTBOOK, 2000, seed=0)
    assert "upper limit was also stretched on the log scale" in paragraph(network)
    snapshot = paragraph(replace(network, order="unknown"), 39)
    assert "the wider of the bias-corrected percentile and" in snapshot
    assert "are percentiles" not in snapshot
    ties = paragraph(pa.simulate(pa.UndirectedParameters(delta=0, edges_per_node=3), 2000, seed=0), 39)
    assert all(phrase in ties for phrase in ("down to −3", "could not choose itself", "replayed the observed arrivals"))
    assert not re.search("scenario|Wilson|broadcast", ties)
    assert "factor for age" in paragraph(pa.simulate(pa.CitationParameters(), 2000, seed=0))


@pytest.mark.parametrize(
    "pairs", [[(1, 2)] * 6000, [(2 * i, 2 * i + 1) for i in range(6000)]], ids=["pair", "matching"]
)
def test_a_degenerate_network_gets_no_claim(pairs):
    blocks = report_blocks(analysis_of(network_of(pairs, kind="directed")))
    assert not re.search("lean (strongly|moderately|weakly)|[Nn]o lasting change", " ".join(texts_in(blocks)))
    assert cards_in(blocks)["When did it change?"].headline == "Nothing to follow"


def test_the_lowest_threshold_is_compared_with_another(greek):
    assert "from 2 to 5" in sweep_verdict(pa.sweep_threshold(greek.varied(threshold=2)), 2)


def test_tiny_windows_have_readable_numbers(greek):
    blocks = report_blocks(
        greek.varied(window=16), View(story=1), ("Models", "Methods", "How it was made", "Broadcasts")
    )
    assert [text for text in texts_in(blocks) if UNREADABLE.search(text)] == []


def test_a_window_is_drawn_over_its_span_so_that_no_change_falls_before_it():
    part = Results.of(analysis_of(pa.example("changing"), window=50_000)).full
    chart = delta_over_time(part)
    line, changes = marks(chart, Line)[0], marks(chart, Rules)[0]
    assert list(line.x) == part.windows[["start", "end"]].to_numpy().ravel().tolist()
    assert line.x[0] <= min(changes.at)


def test_what_does_not_apply_to_a_kind_is_absent():
    analysis = analysis_of(pa.simulate(pa.CitationParameters(half_life=100), 6000, seed=0), runs=10)
    blocks = report_blocks(analysis)
    assert not re.search("δ_out|[Oo]ut-degree|[Bb]roadcast|α|newcomers\\?", " ".join(texts_in(blocks)))
    assert cards_in(blocks)["How fast do papers age?"].headline.startswith("Half-life: ")
    assert "ageing" in charts_in(blocks)
    assert re.search("with age counted, .*θ.*; without, .*θ", charts_in(blocks)["attachment-in"].title)
    assert not page_applies("broadcasts", analysis.network)
    assert Control("kind") in ANSWER[0].write(Results.of(analysis))


def test_a_negative_delta_has_its_place_on_the_chart_and_its_words():
    analysis = analysis_of(pa.simulate(pa.UndirectedParameters(delta=-2, edges_per_node=3), 9000, seed=0))
    assert "more than in proportion" in analysis.verdict
    part = Results.of(analysis).full
    chart = delta_over_time(part)
    axis, heights = chart.panels[0].y, marks(chart, Line)[0].y
    ticks = {label: place for place, label in axis.ticks.items()}
    assert axis.limits[0] < min(heights) < ticks["−1"] < ticks["0"]
    assert np.sinh(heights[::2]) == pytest.approx(part.windows["delta"].to_numpy())


def test_missing_dates_are_counted_first():
    edges = pd.DataFrame({"citing": [2, 3, 3, 4, 4, 2, 8], "cited": [1, 1, 2, 1, 9, 4, 9]})
    dates = pd.DataFrame({"node": [1, 2, 3, 4], "year": [2001, 2002, 2003, 2004]})
    line = texts_in(written(analysis_of(pa.read(edges, kind="citation", nodes=dates)), ANSWER[:1]))[0]
    assert re.search(r"papers? ha\w+ no date; 1 citation had none.* 1 citation points forward in time\.$", line)


def test_a_frame_has_a_title_and_broadcasts_display_themselves():
    analysis = pa.analyze(pa.example("talk").to_frame(), runs=0)
    assert str(analysis).startswith("Directed network\n")
    assert analysis.broadcasts.verdict.startswith("4 ")
    assert "NewsletterBot" in analysis.broadcasts._repr_html_()


def test_the_librarys_choice_of_words_reaches_the_verdict():
    network = pa.simulate(pa.UndirectedParameters(), 900, seed=0)
    assert (
        "friendships lean strongly toward people"
        in pa.analyze(network, runs=0, words="person/people,friendship").verdict
    )
    with pytest.raises(pa.InputError, match="words must be"):
        pa.analyze(network, words="friends")


def test_a_negative_delta_with_a_wide_interval_claims_no_strength():
    part = Results.of(analysis_of(pa.simulate(pa.UndirectedParameters(delta=-2), 900, seed=0))).full
    unsure = replace(part.mle, estimates={"delta": pa.Estimate(-0.5, -2.9, 80)})
    assert "how strongly is unclear" in answer(replace(part, mle=unsure))[0]


def test_a_half_life_is_in_years_where_the_times_are():
    edges = pa.simulate(pa.CitationParameters(half_life=100), 6000, seed=0).to_frame()
    edges["time"] = 1900 + edges["time"] // 5
    card = findings(Results.of(analysis_of(pa.read(edges, kind="citation"))))[1]
    assert re.search(r"half in [\d.]+ years \([\d.]+ to [\d.]+ years\)", card.text)


def test_a_half_life_is_no_finer_than_the_dates():
    analysis = analysis_of(pa.read([(paper, paper - 1, paper) for paper in range(1, 40)], kind="citation"))
    assert findings(Results.of(analysis))[1].headline.startswith("Half-life: under 1")
    assert "halves in under 1" in analysis.charts["ageing"].layout.title.text


def test_two_papers_get_no_claim_on_ageing():
    cards = findings(Results.of(analysis_of(pa.read([(0, 1, time) for time in range(40)], kind="citation"))))
    assert "δ" not in " ".join(card.text for card in cards)


def test_what_varies_in_a_long_stretch_is_not_pinned_on_a_period_within_it(greek):
    card = findings(Results.of(greek.varied(since="2015-03", until="2015-04")))[-1]
    assert card.text.startswith("In or around this period")


def test_numbers_that_stand_for_dates_are_not_called_dates():
    edges = pa.simulate(pa.UndirectedParameters(), 300, seed=0).to_frame()[["source", "target"]]
    assert 'order="nodes"' in str(analysis_of(pa.read(edges, kind="undirected")))
    said = texts_in(written(analysis_of(pa.read(edges, kind="undirected", order="nodes")), ANSWER[:1]))
    assert "arrived in the order of their numbers" in " ".join(said)


def test_ageing_is_named_where_it_changes_the_method():
    edges = pa.simulate(pa.CitationParameters(half_life=100), 4000, seed=0).to_frame()
    edges["time"] //= 80
    results = Results.of(analysis_of(pa.read(edges, kind="citation"), runs=39), ["test"])
    assert "random exact date" in methods(results)
    assert "replayed" not in methods(results)
    assert "do not age" in snapshot_caveat(results.words)


@pytest.mark.parametrize(
    ("settings", "lacking"),
    [
        ({}, "the messages of 4 flagged accounts"),
        ({"keep": ["SurveyBot", "WelcomeBot", "ElectionBot"]}, "the messages of 1 flagged account"),
        ({"remove": "bursts"}, "the bursts of 4 flagged accounts"),
        ({"drop": ["user1", "SurveyBot"]}, "the messages of 3 flagged accounts and the messages of 2 dropped accounts"),
        ({"threshold": 9999, "drop": ["user1"]}, "the messages of 1 dropped account"),
    ],
)
def test_the_reduced_network_is_explained_where_it_is_first_named(settings, lacking):
    results = Results.of(analysis_of(pa.example("talk"), **settings), view=View(words="messages"))
    assert f"Without {lacking}, the reduced network has" in sizes(results)


@pytest.mark.parametrize(("example", "warned"), [("textbook", False), ("talk", True)])
def test_only_a_miss_is_put_in_perspective(example, warned):
    analysis = analysis_of(pa.example(example), runs=39)
    heading, *_ = written(analysis, [degrees.beside_the_model], View(network="full"))
    assert ("Do not rely on what it predicts" in heading.lead) == warned


def test_the_snapshot_opens_with_its_delta_beside_the_historys():
    analysis = analysis_of(pa.example("citations"))
    said = written(analysis, [degrees.snapshot])[0].paragraphs[0]
    snapshot, history = re.findall(r"(?:is|gives) (\d+\.\d+)", said)
    assert analysis.full.snapshot["delta_in"].value == figure(snapshot)
    assert analysis.full.mle["delta_in"].value == figure(history)


def test_a_window_that_no_one_chose_says_why_it_is_shown():
    analysis = analysis_of(pa.example("changing"))
    highest = analysis.full.windows["delta_in"].argmax() + 1
    said = " ".join(texts_in(written(analysis, [over_time.story])))
    assert re.search(f"Window {highest} of .* no window has a higher δ_in", said)
    assert "higher" not in " ".join(texts_in(written(analysis, [over_time.story], View(story=1))))


def test_the_largest_change_is_dated_where_its_headline_is_not_shown(greek):
    found = stability(Results.of(greek).reduced)
    assert f"At the largest change, around {found.headline.removeprefix('Largest change: ')}, δ_in" in found.text


def test_the_title_of_a_share_says_what_it_is_a_share_of():
    part = Results.of(analysis_of(pa.example("talk"))).reduced
    title = shares_over_time(part, ["beta", "gamma"]).title
    low, high = re.search(r"in (\S+) to (\S+) of the \w+, a known \w+ .* a known \w+ \(β\)", title).groups()
    assert (part.windows["beta"].min(), part.windows["beta"].max()) == (figure(low), figure(high))


def test_degrees_are_ticked_at_whole_numbers():
    assert sorted(degree_axis(MESSAGES, "in", 3, zero=True).ticks.values()) == list("012345")
