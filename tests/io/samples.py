"""A small history, and the ways in which the tests write and read it."""

import io
from datetime import datetime, timedelta

import pytest

from pa_engine.errors import InputError
from pa_engine.io.files import read
from pa_engine.io.messages import NeedsChoice

PAIRS = [("ann", "bob"), ("bob", "Peña"), ("Peña", "ann"), ("ann", "bob"), ("dee", "dee"), ("bob", "ann")]
DATES = [datetime(2020, 1, 28, 9, 5, 7) + timedelta(days=2 * day, hours=3 * day) for day in range(6)]
SECONDS = [int((date - datetime(1970, 1, 1)).total_seconds()) for date in DATES]
SHUFFLE = [3, 0, 5, 1, 4, 2]
ROWS = [(*PAIRS[row], SECONDS[row]) for row in SHUFFLE]
DATED = [(*PAIRS[row], DATES[row]) for row in SHUFFLE]


def lines(rows=ROWS, separator=",", form=None):
    return "".join((form.format(*row) if form else separator.join(map(str, row))) + "\n" for row in rows)


CLEAN = "source,target,time\n" + lines()


def parse(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read(io.BytesIO(data), name="talk.csv", **options)


def pairs(network):
    return list(zip(network.names(network.sources), network.names(network.targets), strict=True))


def assert_clean(network):
    """The network is the history above: its edges, in time order, with their dates."""
    assert pairs(network) == PAIRS
    assert (network.order, network.ties) == ("time", "kept")
    assert network.times.tolist() == DATES


def refusal(content, **options):
    with pytest.raises(InputError) as caught:
        parse(content, **options)
    return str(caught.value)


def question(content, **options):
    with pytest.raises(NeedsChoice) as caught:
        parse(content, **options)
    return caught.value


def choice(network, label):
    return dict(network.reading.choices)[label]


def answered(content, pick=0, **options):
    """The network after one answer to the question that the content raises: by default, the likeliest."""
    return parse(content, **options | question(content, **options).answers[pick].options)
