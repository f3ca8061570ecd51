import bz2
import csv
import gzip
import hashlib
import io
import lzma
from dataclasses import asdict
from datetime import UTC, datetime, timedelta, timezone

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pa_engine.errors import InputError
from pa_engine.io.files import read
from tests.io.samples import CLEAN, assert_clean, pairs, parse


def test_a_path_or_an_open_file_can_be_read(tmp_path):
    path = tmp_path / "talk.xlsx"
    path.write_bytes(CLEAN.encode())
    with path.open("rb") as binary, path.open(encoding="utf-8") as text:
        for file in (path, str(path), binary, binary, text):
            network = read(file)
            assert_clean(network)
            assert network.reading.name == "talk.xlsx"
            assert network.reading.sha256 == hashlib.sha256(CLEAN.encode()).hexdigest()
        assert not binary.closed
    assert_clean(read(io.StringIO(CLEAN)))


def test_a_message_names_the_file_and_not_its_folder(tmp_path):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "folder").mkdir()
    for name, cause in {"empty.csv": "empty", "absent.csv": "no such file", "folder": "a folder"}.items():
        with pytest.raises(InputError, match=f"^{name} .*{cause}") as caught:
            read(tmp_path / name)
        assert tmp_path.name not in str(caught.value)


NAMES = [
    ["0", "-1", "5", "12", "1234567890123456789", "1234567890123456788"],
    ["1", "2", "3", "4", "5", "6"],
    ["Ann Lee", "Lee, Ann", "Peña", "NA", "007", "7", "#tag", "50%", "a;b"],
]
TIMES = [
    lambda date: int(date.timestamp()),
    lambda date: int(date.timestamp()) * 1000,
    lambda date: date.astimezone(timezone(timedelta(hours=date.second % 9 - 4))).isoformat(),
    lambda date: f"{date:%Y-%m-%d %H:%M:%S}",
    lambda date: f"{date:%d %B %Y %I:%M:%S %p}",
]
HEADERS = [("source", "target", "time"), ("From", "Recipient", "Date"), ("SRC", "DST", "TS"), ("u", "i", "ts")]


def as_text(draw, header, rows):
    places = draw(st.permutations(range(3)))
    table = [[row[place] for place in places] for row in (header, *rows)]
    if draw(st.booleans()):
        table = [[number or "", *row] for number, row in enumerate(table)]
    end, file = draw(st.sampled_from(["\n", "\r\n", "\r"])), io.StringIO()
    file.write(draw(st.sampled_from(["", f"# A comment{end}", f"A title{end}{end}"])))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    csv.writer(file, delimiter=draw(st.sampled_from(",;\t| ")), lineterminator=end, quoting=quoting).writerows(table)
    return file.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))


def as_table(draw, header, rows):
    frame, file = pd.DataFrame(rows, columns=header), io.BytesIO()
    getattr(frame, draw(st.sampled_from(["to_parquet", "to_excel"])))(file, index=draw(st.booleans()))
    return file.getvalue()


def as_graph(draw, header, rows):
    graph, file = nx.MultiDiGraph([(*row[:2], {"time": str(row[2])}) for row in rows]), io.BytesIO()
    draw(st.sampled_from([nx.write_graphml, nx.write_gexf, nx.write_gml]))(graph, file)
    return file.getvalue()


@settings(max_examples=150)
@given(st.data())
def test_a_history_gives_one_result_in_any_form(data):
    draw = data.draw
    names = st.sampled_from(draw(st.sampled_from(NAMES)))
    seconds = sorted(draw(st.sets(st.integers(10**9, 17 * 10**8), min_size=1, max_size=12)))
    edges = [(draw(names), draw(names)) for _ in seconds]
    write_time = draw(st.sampled_from(TIMES))
    rows = [(*edge, write_time(datetime.fromtimestamp(at, UTC))) for edge, at in zip(edges, seconds, strict=True)]
    write = draw(st.sampled_from([as_text, as_text, as_text, as_table, as_graph]))
    content = write(draw, draw(st.sampled_from(HEADERS)), draw(st.permutations(rows)))
    content = draw(st.sampled_from([bytes, gzip.compress, bz2.compress, lzma.compress]))(content)

    network = parse(content)
    assert pairs(network) == edges
    assert (network.order, network.times.astype("datetime64[s]").astype(int).tolist()) == ("time", seconds)
    assert parse(content, **asdict(network.reading.options)).sha256 == network.sha256
