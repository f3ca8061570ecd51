import random
from collections import Counter, defaultdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pa_engine.io.order import directed_ties, order_by_time
from pa_engine.network.moments import order_within_moments
from tests.io.samples import CLEAN, ROWS, choice, lines, pairs, parse, refusal

HEADER = "source,target,time\n"


def yearly_log():
    chance = random.Random(2)
    return [(str(chance.randrange(9)), str(chance.randrange(9)), 2000 + n // 50) for n in range(300)]


def ends(rows):
    return [row[:2] for row in rows]


def test_rows_without_times_are_in_no_order_unless_the_user_says_so():
    content = "1,2\n2,3\n3,4\n"
    assert (parse(content).order, parse(content).times) == ("unknown", None)
    assert parse(content, order="file").order == "file"
    assert "no column of times" in refusal(content, order="time")


def test_the_user_can_set_the_times_aside():
    assert pairs(parse(CLEAN, order="file")) == ends(ROWS)
    assert parse(CLEAN, order="unknown").times is None


def test_a_step_column_gives_the_order():
    network = parse("source,target,step\na,b,7\nb,c,2\nc,a,9\n")
    assert (network.order, network.times.tolist(), pairs(network)[0]) == ("file", [2, 7, 9], ("b", "c"))


def test_fine_ties_keep_the_files_order():
    rows = [("a", "x", 5), ("b", "y", 1), ("a", "z", 5), ("c", "x", 3), ("a", "w", 5), ("c", "y", 9)]
    assert [target for _, target in pairs(parse(HEADER + lines(rows)))] == list("yxxzwy")


def test_newest_first_reverses_the_ties():
    rows = [("a", "x", 1), ("a", "y", 1), ("b", "x", 2), ("c", "y", 3), ("c", "z", 3)]
    network = parse(HEADER + lines(rows[::-1]))
    assert pairs(network) == ends(rows)
    assert "newest first" in choice(network, "Order")


def test_a_coarse_log_in_time_order_is_kept():
    for rows in (yearly_log(), yearly_log()[::-1]):
        network = parse(HEADER + lines(rows))
        assert (network.ties, network.rows, pairs(network)) == ("kept", None, ends(yearly_log()))


def test_coarse_ties_are_shuffled_when_the_file_is_grouped_or_unsorted():
    for key in (lambda row: (row[2], row[0]), lambda row: (row[2], row[1]), lambda row: row[0]):
        rows = sorted(yearly_log(), key=key)
        network = parse(HEADER + lines(rows))
        assert network.ties == "shuffled"
        assert [rows[row][:2] for row in network.rows] == pairs(network)
        assert [rows[row][2] for row in network.rows] == network.times.tolist()
        assert np.mean(network.sources[1:] == network.sources[:-1]) < 0.2
        assert parse(HEADER + lines(rows)).sha256 == network.sha256
        assert pairs(parse(HEADER + lines(rows), ties="kept")) == ends(sorted(rows, key=lambda row: row[2]))


def test_one_time_for_all_gives_no_order():
    network = parse(HEADER + lines([(*row[:2], 2020) for row in yearly_log()]))
    assert network.order == "unknown"
    assert "same time" in network.reading.notes[0]


def test_a_shuffle_makes_every_order_equally_likely():
    nodes, times = np.zeros(18_000, np.int32), np.arange(18_000) // 3
    rows = order_within_moments(nodes, nodes, times, nodes[:1])
    counts = Counter(map(tuple, (rows % 3).reshape(-1, 3).tolist()))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


def naive_ties(rows):
    senders = defaultdict(set)
    for source, _, time in rows:
        senders[time].add(source)
    if sum(len(senders[time]) > 1 for *_, time in rows) <= len(rows) / 2:
        return "kept"
    if rows != sorted(rows, key=lambda row: row[2]):
        return "shuffled"
    for end in (0, 1):
        keys = [(row[end], row[2]) for row in rows]
        if sum(keys[n] == keys[n - 1] for n in range(1, len(keys))) > 0.95 * (len(keys) - len(set(keys))):
            return "shuffled"
    return "kept"


@given(
    st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=15),
    st.booleans(),
    st.sampled_from([1, 2**60, 0.5]),
)
def test_order_and_ties_match_a_naive_twin(rows, sort, scale):
    rows = sorted(rows, key=lambda row: row[2]) if sort else rows
    sources, targets, times = np.array(rows, np.int32).T
    found = order_by_time(times.astype(np.int64) * scale)
    rule = directed_ties(*(array[found.rows] for array in (sources, targets, times)), 4, in_order=found.in_order)
    ordered = [rows[row] for row in np.arange(len(rows))[found.rows]]
    if times.tolist() == sorted(times, reverse=True) and times[0] > times[-1]:
        rows = rows[::-1]
    assert rule.ties == naive_ties(rows)
    assert sorted(ordered) == sorted(rows)
    assert [row[2] for row in ordered] == sorted(times)
    assert ordered == sorted(rows, key=lambda row: row[2])
