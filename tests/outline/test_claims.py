"""Every headline against the result's own tables, on networks of every kind under random settings."""

import re
import zlib
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.analysis.configuration import View
from pa_engine.network import delta_name
from pa_engine.outline.numbers import when
from tests.networks import DUTCH, TEXTBOOK, awkward_networks
from tests.outline.reading import UNREADABLE, cards_in, charts_in, figure, report_blocks, texts_in

SHARE = r"(over 99%|under 0\.1%|[\d.]+%)"
NOUNS = {
    "messages": r"accounts?|messages?|senders?|recipients?|mailbox",
    "links": r"links?",
    "citations": r"papers?|citations?|cited|citing",
    "ties": r"ties?",
}
DIRECTED_ONLY = r"broadcast\w*|threshold"


def turns(*deltas, edges=6000):
    return pa.simulate_stretches([(replace(TEXTBOOK, delta_in=delta), edges) for delta in deltas], seed=1)


def coarse(network, periods):
    frame = network.to_frame()[["source", "target"]]
    return pa.read(frame.assign(time=np.arange(len(frame)) * periods // len(frame)), kind=network.kind)


def unordered(network):
    return pa.read(network.to_frame()[["source", "target"]], kind=network.kind, order="unknown")


def citations(edges, **more):
    return pa.simulate(pa.CitationParameters(delta_in=2, references=5, **more), edges, seed=1)


def ties(edges, delta=0):
    return pa.simulate(pa.UndirectedParameters(delta=delta, edges_per_node=3), edges, seed=1)


def ratings(edges):
    shares = {"alpha": 0.1, "beta": 0.8, "gamma": 0.1, "xi": 0}
    return pa.simulate(pa.TwoModeParameters(**shares, delta_in=1, delta_out=2), edges, seed=1)


SIMULATED = {
    "talk": (lambda: pa.example("talk"), "messages"),
    "changes": (lambda: turns(0.3, 8, 1, 0.1), "links"),
    "a brief spike": (
        lambda: pa.simulate_stretches([(DUTCH, 9000), (replace(DUTCH, delta_in=np.inf), 600), (DUTCH, 5000)], 1),
        "links",
    ),
    "small": (lambda: pa.simulate(TEXTBOOK, 60, seed=2), "links"),
    "coarse": (lambda: coarse(pa.simulate(TEXTBOOK, 6000, seed=2), 10), "links"),
    "citations": (lambda: citations(6000, half_life=150), "citations"),
    "coarse citations": (lambda: coarse(citations(3000), 8), "citations"),
    "few citations": (lambda: citations(60), "citations"),
    "citations in no order": (lambda: unordered(citations(2000)), "citations"),
    "ties": (lambda: ties(6000), "ties"),
    "ties near the floor": (lambda: ties(2000, -2.8), "ties"),
    "ties in no order": (lambda: unordered(ties(2000)), "ties"),
    "ratings": (lambda: ratings(6000), "links"),
    "few ratings": (lambda: ratings(40), "links"),
}
REAL = {
    "wiki_talk/wiki_talk_el.txt": ({}, "messages"),
    "kinds/hepth_2000_2002.csv.gz": ({"time": "date_x", "kind": "citation"}, "citations"),
    "kinds/coauthor.csv": ({"kind": "undirected"}, "ties"),
    "kinds/fb-forum.txt.gz": ({"kind": "two-mode"}, "links"),
}


@cache
def simulated(name):
    return SIMULATED[name][0]()


def random_settings(network, random):
    settings = {
        "window": int(random.choice([16, 100, 500, 2000, 50_000]) + network.edges // 2000),
        "threshold": int(random.choice([2, 5, 40, 40, 1000])),
        "runs": 39 if network.edges < 10_000 else 0,
    }
    if network.order == "unknown":
        return settings
    for limit, edge in zip(("since", "until"), np.sort(random.integers(network.edges, size=2)), strict=True):
        if random.random() < 0.5:
            settings[limit] = str(network.times_at(edge[None])[0])
    if network.kind != "directed" or network.ties == "kept":
        busiest = network.names(np.argsort(-network.degrees("out"))[:6])
        for choice, name in zip(("keep", "drop"), random.permutation(busiest), strict=False):
            if random.random() < 0.4 and (choice == "drop" or network.kind == "directed"):
                settings[choice] = str(name)
    return settings


def check(network, nouns, settings, *, models=False):
    analysis = pa.Analysis.of(network, pa.Settings(**settings))
    skipped = ["How it was made", *["Models"] * (not models)]
    blocks = report_blocks(analysis, View(story=1), skipped)
    texts, cards, charts = texts_in(blocks), cards_in(blocks), charts_in(blocks)
    foreign = [pattern for name, pattern in NOUNS.items() if name != nouns] + [DIRECTED_ONLY] * (
        network.kind != "directed"
    )
    for text in texts:
        if not re.search(r"\(\d{4}\)\. ", text):  # a reference
            own = re.sub("“.*?”|Also cited|^Citation$", "name", text)
            assert not UNREADABLE.search(own), text
            assert not re.search(rf"(?i)\b({'|'.join(foreign)})\b", own), text
    check_concentration(analysis.subject, cards["How concentrated is attention?"])
    check_misses(analysis.subject, " ".join(texts))
    if analysis.full.has_history:
        check_changes(analysis.subject, cards["When did it change?"])
        check_spikes(analysis, cards.get("Who distorts the picture?"), charts)
    if network.kind == "directed" and analysis.reduced is not None:
        check_flagged(analysis, cards["Who distorts the picture?"])


def check_concentration(part, card):
    network, (start, stop) = part.network, part.period
    if start == stop:
        return
    sources, targets = network.sources[start:stop], network.targets[start:stop]
    counts = pd.Series(np.append(sources, targets) if network.kind == "undirected" else targets).value_counts()
    nodes, top, share = re.search(rf"'s ([\d,]+) .*?the top (one|[\d,]+) \w+ {SHARE}", card.text).groups()
    top = 1 if top == "one" else int(top.replace(",", ""))
    assert counts.head(top).sum() / counts.sum() == figure(share)
    assert card.headline.endswith(share)
    assert int(nodes.replace(",", "")) == len(counts if network.kind == "two-mode" else np.union1d(sources, targets))
    assert ("reduced network" in card.text) == (part.name == "reduced")


def check_misses(part, said):
    tested = part.envelope()
    missed = tested is not None and any(compared.verdict == "misses" for compared in tested.sides.values())
    assert bool(re.search(r"The linear model (with ageing )?misses [^:.]*:", said.partition("Estimates")[0])) == missed
    if "stay inside the envelope of the linear model" in said:
        assert not tested.rejected


def check_changes(part, card):
    ratios = {}
    for side in part.network.sides:
        stretches = part.stretches(side)
        values = stretches[delta_name(side)].to_numpy() + part.mle.floors[side]
        with np.errstate(all="ignore"):
            steps = np.abs(np.diff(np.log(values)))
        for step, time in zip(steps, stretches["start"].to_numpy()[1:], strict=True):
            ratios[side, time] = -1 if np.isnan(step) else step
    if card.headline == "Nothing to follow":
        return
    assert card.headline.startswith("Largest change") == (len(ratios) > 1)
    if ratios:
        largest = {when(time, part.network.order) for (_, time), step in ratios.items() if step == max(ratios.values())}
        assert re.sub("^(Largest change:|Around) ", "", card.headline) in largest
        counts = [{"once": 1, "twice": 2}.get(said) or int(said) for said in re.findall(r"changed (\w+)", card.text)]
        assert counts == [len(edges) for edges in part.change_points.values() if edges]
    elif card.headline == "No lasting change found":
        assert part.can_show_changes
        assert not any(part.varies.values())


def check_spikes(analysis, card, charts):
    said = card.text if card else ""
    assert ("has a spike" in said) == bool(analysis.full.spikes)
    for part in analysis.parts if analysis.removes_edges else [analysis.full]:
        if (chart := charts.get(f"delta-over-time-{part.name}")) is None:
            continue
        side = part.network.sides[0]
        highest, floor = chart.table[delta_name(side)].max(), part.mle.floors[side]
        if "too few windows" not in chart.title:
            assert bool(re.search("spikes|has a spike", chart.title)) == bool(part.spikes)
        if "no spike" in chart.title:
            assert np.isinf(part.usual_delta) or not highest + floor >= 10 * max(part.usual_delta + floor, 0.05)
        if reach := re.search(r"(?:spikes|leap) (?:to ([−\d.,]*\d)|beyond)", chart.title):
            assert highest == figure(reach[1] or "∞")
        if "no lasting change" in chart.title:
            assert len(part.stretches(side)) == 1
        if part.name == "reduced" and "the spike is gone" in said:
            assert not re.search("spikes|has a spike", chart.title)
        if part.name == "reduced" and "a spike remains" in said:
            assert part.spikes
    if blamed := re.search(rf"; (“.*”) [a-z ]+ {SHARE} of its", said):
        spike, network = analysis.full.spikes[0], analysis.full.network
        senders = network.names(network.sources[spike.first_edge : spike.first_edge + spike.edges])
        if network.kind != "undirected":
            assert np.isin(senders, re.findall("“(.*?)”", blamed[1])).mean() == figure(blamed[2])


def check_flagged(analysis, card):
    network, (start, stop), bursts = analysis.network, analysis.full.period, analysis.broadcasts.bursts
    bursts = bursts[(bursts["last_edge"] >= start) & (bursts["first_edge"] < stop)]
    assert card.headline.startswith("No ") == (bursts.empty or not analysis.has_broadcasts)
    if len(bursts):
        said = f"{card.headline}. {card.text}"
        assert int(re.search(r"([\d,]+) \w+ (is|are) flagged", said)[1].replace(",", "")) == bursts["node"].nunique()
        share, largest = re.search(rf"{SHARE} of .*? up to ([\d,]+)", said).groups()
        assert np.isin(network.sources[start:stop], network.numbers(bursts["node"].tolist())).mean() == figure(share)
        assert int(largest.replace(",", "")) == bursts["size"].max()


def draws(name, count):
    return [np.random.default_rng([zlib.crc32(name.encode()), draw]) for draw in range(count)]


@pytest.mark.parametrize("name", SIMULATED)
def test_every_claim_holds_on_a_simulated_network(name):
    network, nouns = simulated(name), SIMULATED[name][1]
    check(network, nouns, {"runs": 10}, models=network.edges < 10_000)
    for random in draws(name, 3):
        check(network, nouns, random_settings(network, random))


@pytest.mark.parametrize("name", REAL)
def test_every_claim_holds_on_a_real_network(real_data, name):
    options, nouns = REAL[name]
    network = pa.read(real_data / name, **options)
    for random in draws(name, 3):
        check(network, nouns, random_settings(network, random))


@pytest.mark.parametrize("name", awkward_networks())
def test_every_claim_holds_on_an_awkward_network(name):
    check(awkward_networks()[name], "links", {"runs": 39, "window": 16})


@pytest.mark.parametrize(
    "text",
    ["0.0000000000000018 to 100", "of nan%", "1e-07", "has 1 edges", "from 2 to 2", "over 99% to over 99%", "−0.00"],
)
def test_the_reader_stumbles_over_an_unreadable_number(text):
    assert UNREADABLE.search(text)
