"""The networks that are timed."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import pa_engine as pa
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.network.numbering import number_by_appearance


def parameters_at(beta):
    """The Dutch network's offsets, with the newcomers split as they are there."""
    return pa.Parameters(alpha=0.04 * (1 - beta), beta=beta, gamma=0.96 * (1 - beta), delta_in=0.547, delta_out=0.134)


def talk_like(edges, beta=0.855, seed=11, sizes=None):
    """A dated network with integer names and planted broadcasts: by default 20, with about a fifth of the edges."""
    random = generator(seed)
    if sizes is None:
        sizes = np.geomspace(40, max(edges / 12, 40), 20 if edges >= 50_000 else 2).round().astype(int).tolist()
    base = pa.simulate(replace(parameters_at(beta), delta_out=1), edges - sum(sizes), seed)
    places = np.repeat(random.integers(base.edges // 10, base.edges, len(sizes)), sizes)
    bots = np.repeat(base.nodes + np.arange(len(sizes)), sizes)
    recipients = random.integers(0, 0.95 * base.nodes * places // base.edges + 1)
    ends = np.insert(base.sources, places, bots), np.insert(base.targets, places, recipients)
    network = pa.Network(*number_by_appearance(*ends, base.nodes + len(sizes))[:2])
    seconds = 1_100_000_000 + np.cumsum(random.integers(1, max(3, 800_000_000 // edges), edges))
    labels = pd.Index(random.permutation(network.nodes) + 1)
    return replace(network, labels=labels, times=seconds.astype("datetime64[s]"), order="time")


def write_integers(network, path):
    """Save a network as SNAP would: sender, recipient and seconds, all as integers."""
    pa.save(network if network.times is None else replace(network, times=network.times.astype(np.int64)), path)
    return path


def real_networks():
    """Real message networks, if PA_ENGINE_TEST_DATA names their folder."""
    folder = os.environ.get("PA_ENGINE_TEST_DATA")
    files = {
        "Greek Wikipedia talk": "wiki_talk/wiki_talk_el.txt",
        "email-Eu-core": "temporal/email-Eu-core-temporal.txt.gz",
    }
    return {name: pa.read(Path(folder, file)) for name, file in files.items()} if folder else {}


def repeated(network, edges):
    """A real network's edges over and over, each time among new nodes, up to about `edges`."""
    copies = np.arange(round(edges / network.edges), dtype=np.int32)[:, None]
    sources, targets = ((ends + copies * network.nodes).ravel() for ends in (network.sources, network.targets))
    span = network.times[-1] - network.times[0]
    return pa.Network(sources, targets, None, (network.times + copies * span).ravel(), "time")
