import csv
import gzip
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pa_engine import analyze, example, find_broadcasters
from pa_engine.errors import InputError
from pa_engine.io import files, write
from pa_engine.io.files import read, save
from pa_engine.network import Network
from tests.io.samples import CLEAN, assert_clean, pairs, parse

NAMES = ["ann", "=1+1", "'=1+1", "@bob", "-x", "+1", "-1", "# note", "Lee, Ann", 'a "b"', "李", "NA", "007", "7"]


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def saved(network, format=None):
    file = io.BytesIO()
    save(network, file, format=format)
    return file.getvalue()


def history(network):
    times = None if network.order == "unknown" else network.times_at(np.arange(network.edges)).tolist()
    rows = None if network.rows is None else network.rows.tolist()
    return pairs(network), times, network.order, network.ties, rows


@st.composite
def networks(draw):
    names = st.sampled_from(draw(st.sampled_from([NAMES, [0, -1, 5, 2**62 + 1]])))
    rows = draw(st.lists(st.tuples(names, names, st.integers(0, 6)), min_size=1, max_size=20))
    frame = pd.DataFrame(rows, columns=["source", "target", "time"])
    times = frame.pop("time")
    column, values = draw(
        st.sampled_from(
            [
                ("other", 1),
                ("step", times),
                ("time", times / 8),
                ("time", times + 1990),
                ("time", times + 1_600_000_000),
                ("time", times + 1_600_000_000 * 10**9),
                ("time", np.datetime64("1516-02-18", "s") + times.to_numpy() * 86_400),
            ]
        )
    )
    options = draw(st.sampled_from([{}, {}, {"ties": "kept"}, {"ties": "shuffled"}, {"order": "file"}]))
    options = options | {
        "placeholders": "keep",
        "kind": draw(st.sampled_from(["directed", "directed", "citation", "undirected", "two-mode"])),
    }
    if (
        options["kind"] in ("citation", "undirected")
        and column != "step"
        and "order" not in options
        and draw(st.booleans())
    ):
        # One end of the first edge, and a node that may have no edge.
        dates = [0, 3] if column == "other" else [values[0], values[len(values) - 1]]
        options["nodes"] = dict(zip([rows[0][0], draw(names)], dates, strict=True))
    network = Network.from_frame(frame.assign(**{column: values}), **options)
    network = (
        replace(network, reduced=draw(st.booleans()), headings=("=user", "film, short"))
        if draw(st.booleans()) and options["kind"] != "directed"
        else network
    )
    keep = draw(st.lists(st.booleans(), min_size=len(rows), max_size=len(rows)))
    return network.select(np.array(keep)) if any(keep) and draw(st.booleans()) else network


@settings(max_examples=200)
@given(networks(), st.sampled_from(["csv", "csv.gz", "parquet"]))
def test_a_saved_network_reads_back_the_same(network, format):
    back = parse(saved(network, format))
    assert history(back) == history(network)
    assert (back.sha256, back.headings) == (network.sha256, network.headings)


@pytest.mark.parametrize("name", ["talk", "citations", "barabasi-albert", "ratings"])
def test_a_saved_example_is_the_same_network(name):
    network = example(name)
    assert parse(saved(network, "parquet")).sha256 == network.sha256


def test_a_directed_network_that_looks_like_another_kind_records_its_own():
    network = Network.from_frame(pd.DataFrame({"source": range(30), "target": range(30, 60)}), kind="directed")
    assert parse(saved(network)).sha256 == network.sha256


@given(networks())
def test_a_graph_gives_back_the_same_history(network):
    back = Network.from_networkx(network.to_networkx())
    assert (back.kind, back.edges, back.nodes) == (network.kind, network.edges, network.nodes)
    if network.kind in ("directed", "citation"):
        assert sorted(pairs(back)) == sorted(pairs(network))
        assert network.order == "unknown" or history(back) == history(network)


@pytest.mark.parametrize(("name", "start"), [("a.csv", b"\xef"), ("a.CSV.GZ", b"\x1f"), ("a.parquet", b"PAR1")])
def test_the_name_decides_the_format(tmp_path, name, start):
    save(parse(CLEAN), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert_clean(read(tmp_path / name))


def test_a_history_without_times_is_saved_with_steps():
    network = Network(np.array([0, 1], np.int32), np.array([1, 2], np.int32))
    assert gzip.decompress(saved(network, "csv.gz")) == b"source,target,step\n0,1,0\n1,2,1\n"


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(edges, stream, format):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(files, "write_network", fail)
    with pytest.raises(InputError, match=r"^a\.csv cannot be written: no space"):
        save(parse(CLEAN), tmp_path / "a.csv")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", "old")]


def test_a_read_only_file_is_not_saved_over(tmp_path):
    (path := tmp_path / "a.csv").write_text("old")
    path.chmod(0o444)
    with pytest.raises(InputError, match=r"^a\.csv cannot be written: it is read-only"):
        save(parse(CLEAN), path)
    assert path.read_text() == "old"


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.xlsx"):
        save(parse(CLEAN), tmp_path / "a.xlsx")


def test_formulas_stay_text_in_a_saved_network():
    network = Network.from_frame(pd.DataFrame({"source": ["=1+1", "@a"], "target": ["-1", "+b"]}))
    assert cells(saved(network))[1:] == [["'=1+1", "-1"], ["'@a", "'+b"]]


def test_an_apostrophe_in_another_file_is_kept():
    assert pairs(parse("source,target\n'=a,=a\n")) == [("'=a", "=a")]


def test_formulas_stay_text_in_a_table():
    frame = pd.DataFrame({"=node": ["=1+1", "-1", "Zoë", "a;=b", None], "gain": [-0.5, 1, 2, 3, np.nan]})
    frame["kind"] = pd.Categorical(["@a", " =b", "c", "c", "c"])
    data = write.table_csv(frame)
    assert data.startswith(b"\xef\xbb\xbf")
    assert cells(data) == [
        ["'=node", "gain", "kind"],
        ["'=1+1", "-0.5", "'@a"],
        ["-1", "1.0", "' =b"],
        ["Zoë", "2.0", "c"],
        ["a;'=b", "3.0", "c"],
        ["", "", "c"],
    ]


def test_a_saved_reduced_network_is_not_reduced_again():
    # The broadcast of b parts two runs of a, which join once it is gone.
    talk = example("talk").to_frame()[["source", "target"]].head(3000)
    runs = [
        (sender, f"{sender}{part}-{n}")
        for part, sender in enumerate("aba")
        for n in range(100 if sender == "b" else 30)
    ]
    first = analyze(read(pd.concat([talk, pd.DataFrame(runs, columns=talk.columns)]), order="file"), runs=0)
    again = analyze(parse(saved(first.reduced.network)), runs=0)
    assert again.broadcasts.accounts.empty
    assert again.subject.mle["delta_in"] == first.subject.mle["delta_in"]
    assert "a" in find_broadcasters(again.network)["node"].tolist()
