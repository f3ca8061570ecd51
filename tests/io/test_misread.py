"""Small files after those that other tools write, each of which invites a wrong reading."""

from datetime import datetime

import pytest

import pa_engine as pa
from pa_engine.io.limits import Limits
from pa_engine.io.messages import ReadError

# The file, the option that it is asked for, and whether it has times. All hold one history of 40 edges.
ONE_HISTORY = [
    ("minus_one_for_nobody.txt", "placeholders", True),
    ("na_among_names.csv", "placeholders", True),
    ("title_like_a_header.csv", None, True),
    ("german_with_title.csv", None, True),
    ("recipient_first.csv", None, True),
    ("rounded_ids_beside_names.csv", "source", True),
    ("nodexl.csv", None, True),
    ("networkx_attributes.txt", None, True),
    ("gephi_timeset.csv", None, True),
    ("v_w_t.csv", None, True),
    ("onset_terminus.csv", None, "tied"),
    ("few_steps.txt", "time", "tied"),
    ("time_first.txt", "source", "tied"),
    ("nodexl.xlsx", None, False),
    ("first_row_spaced.tsv", "separator", False),
    ("adjacency_list.txt", "recipients", False),
]


@pytest.fixture
def read(real_data):
    """Reads a file. If `asked` names an option, the file must ask for it, and gets the likeliest answer."""

    def read(name, asked=None):
        path, options = real_data / "misread" / name, {"limits": Limits()}
        if asked:
            with pytest.raises(pa.NeedsChoice) as caught:
                pa.read(path, **options)
            assert caught.value.option == asked
            options |= caught.value.answers[0].options
        return pa.read(path, **options)

    return read


def degrees(network):
    return sorted(zip(network.degrees("in"), network.degrees("out"), strict=True))


@pytest.mark.parametrize(("name", "asked", "timed"), ONE_HISTORY)
def test_a_file_gives_the_history(read, name, asked, timed):
    network = read(name, asked)
    assert (network.edges, network.nodes, network.order) == (40, 21, "time" if timed else "unknown")
    assert degrees(network) == degrees(read("v_w_t.csv"))
    if timed is True:
        fit = pa.fit(network)
        assert (fit["delta_in"].value, fit["delta_out"].value) == pytest.approx((1.324999, 0.469716), abs=1e-5)


@pytest.mark.parametrize(
    ("name", "asked", "edges", "nodes", "order"),
    [
        ("several_in_a_cell.csv", "recipients", 50, 21, "time"),
        ("dense_adjacency_list.txt", "recipients", 48, 12, "unknown"),
        ("citations_and_papers.zip", None, 60, 15, "time"),
        ("out.with_removals", None, 3, 3, "time"),
        ("relations.net", None, 4, 3, "time"),
        ("project.paj", None, 2, 3, "unknown"),
        ("timestamps.gexf", None, 5, 3, "time"),
        ("prefixed.graphml", None, 1, 2, "unknown"),
        ("styled_far_cell.xlsx", None, 60, 15, "time"),
        ("bare_separators.mbox", None, 4, 3, "time"),
        ("undisclosed.mbox", None, 3, 3, "time"),
    ],
)
def test_a_file_gives_its_edges(read, name, asked, edges, nodes, order):
    network = read(name, asked)
    assert (network.edges, network.nodes, network.order) == (edges, nodes, order)


@pytest.mark.parametrize(("name", "cause"), [("one_column.csv", "only one column"), ("nodes_then_edges.gdf", "is GDF")])
def test_a_refusal_names_the_cause(read, name, cause):
    with pytest.raises(ReadError, match=cause):
        read(name)


def test_rounded_ids_leave_every_column_on_offer(read):
    with pytest.raises(pa.NeedsChoice) as caught:
        read("rounded_ids_beside_names.csv")
    assert caught.value.reading.columns == ("from_id", "to_id", "author", "mentioned", "date")


def test_each_date_of_a_mailbox_is_right_or_reported(read):
    network = read("zones.mbox", "skip_bad_rows")
    hours = {"z0": 8, "z1": 9, "z3": 8, "z4": 8, "z5": 8, "z6": 26, "z8": 24, "z9": 17}
    right = {f"{name}@x.org": datetime(2024, 7, 1 + hour // 24, hour % 24) for name, hour in hours.items()}
    assert dict(zip(network.names(network.targets), network.times.tolist(), strict=True)) == right
    assert "messages 3 and 8" in network.reading.notes[0]
