import bz2
import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pytest

from pa_engine.errors import InputError
from pa_engine.io import limits
from pa_engine.io.limits import MB, Limits
from tests.io.samples import CLEAN, parse, refusal

VARIABLES = ("PA_ENGINE_MAX_UPLOAD_MB", "PA_ENGINE_MAX_UNPACKED_MB", "PA_ENGINE_MAX_EDGES")


@pytest.fixture
def container(tmp_path, monkeypatch):
    """The file in which a container states its memory, on a machine of 64 GB."""
    for variable in VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(limits.psutil, "virtual_memory", lambda: SimpleNamespace(total=2**36))
    monkeypatch.setattr(limits, "_CONTAINER_FILES", [tmp_path / "memory.max"])
    return tmp_path / "memory.max"


def test_a_server_has_the_defaults_unless_its_memory_is_small(container):
    container.write_text("max\n")
    assert Limits.for_server() == Limits(200 * MB, 1024 * MB, 20_000_000)
    assert Limits.for_this_machine().edges > 500_000_000
    container.write_text(f"{1024 * MB}\n")
    assert Limits.for_server() == Limits(128 * MB, 128 * MB, 1_651_910)


def test_the_operator_sets_the_limits(container, monkeypatch):
    for variable, value in zip(VARIABLES, ("500", "0.5", "1e3"), strict=True):
        monkeypatch.setenv(variable, value)
    assert Limits.for_server() == Limits.for_this_machine() == Limits(500 * MB, MB // 2, 1000)
    monkeypatch.setenv("PA_ENGINE_MAX_EDGES", "many")
    with pytest.raises(InputError, match="PA_ENGINE_MAX_EDGES must be a positive number"):
        Limits.for_server()


def test_each_limit_is_refused_by_name():
    size = len(CLEAN.encode())
    packed = gzip.compress(CLEAN.encode())
    assert parse(CLEAN, limits=Limits(size, size, 6)).edges == parse(packed, limits=Limits(size, size, 6)).edges
    assert "PA_ENGINE_MAX_UPLOAD_MB" in refusal(CLEAN, limits=Limits(upload_bytes=size - 1))
    assert "PA_ENGINE_MAX_UNPACKED_MB" in refusal(packed, limits=Limits(unpacked_bytes=size - 1))
    assert "limit of 5 edges" in refusal(CLEAN, limits=Limits(edges=5))


def test_edges_from_weights_and_address_lists_count():
    assert "limit of 20,000,000 edges" in refusal("from,to,n\na,b,1e15\n", weight="n", limits=Limits())
    assert "limit of 2 edges" in refusal("from,to\na@x.org,b@x.org;c@x.org;d@x.org\n", limits=Limits(edges=2))


def test_a_workbook_that_repeats_one_long_text_is_measured_as_loaded():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("xl/workbook.xml", "")
        book.writestr("xl/sharedStrings.xml", f"<sst><si><t>a</t></si><si><t>{'b' * 30_000}</t></si></sst>")
        book.writestr("xl/worksheets/sheet1.xml", '<row><c t="s"><v>1</v></c></row>' * 100)
    assert "unpacks to more" in refusal(file.getvalue(), limits=Limits(unpacked_bytes=MB))


def test_a_sheet_without_cell_addresses_is_measured_too():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("xl/workbook.xml", "")
        cell = "<c><v>1</v></c>"
        book.writestr("xl/worksheets/sheet1.xml", f"<row>{'<c/>' * 999}{cell}</row>" + f"<row>{cell}</row>" * 999)
    assert "unpacks to more" in refusal(file.getvalue(), limits=Limits(unpacked_bytes=50 * MB))


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "private").write_text("private")
    for value in ('"aaaa"', f'SYSTEM "{(tmp_path / "private").as_uri()}"'):
        graph = '<graphml><graph edgedefault="directed"><edge source="&a;" target="b"/></graph></graphml>'
        assert "Entities are not expanded" in refusal(f"<!DOCTYPE graphml [<!ENTITY a {value}>]>{graph}")


def test_endless_packing_is_refused():
    data = CLEAN.encode()
    for _ in range(6):
        data = gzip.compress(data)
    assert "limit of 4 times" in refusal(data)


# The child may take this much memory beyond what it holds after one small read, and this much processor time.
CAPPED = """
import io, resource, sys
from pathlib import Path
from pa_engine.errors import InputError
from pa_engine.io.limits import Limits
from pa_engine.io.files import read

def kilobytes(field):
    return int(Path("/proc/self/status").read_text().split(field + ":")[1].split()[0])

read(io.BytesIO(b"a,b,2020-01-01\\nb,c,2020-01-02\\n"))
cap, before = kilobytes("VmData") * 1024 + 2**31, kilobytes("VmHWM")
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
for path in sys.argv[1:]:
    try:
        read(path, limits=Limits())
    except InputError as error:
        print(error)
print((kilobytes("VmHWM") - before) // 1024)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory needs Linux.")
def test_outsized_input_is_refused_under_a_cap_on_memory(tmp_path):
    with zipfile.ZipFile(claims := io.BytesIO(), "w") as archive:
        archive.writestr("edges.csv", "1,2\n")
        archive.filelist[0].file_size = 100 * 1024 * MB
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(corner := io.BytesIO())
    long_name = pd.Categorical.from_codes([0] * 100_000, ["a" * MB])
    cases = {
        "rows.gz": (gzip.compress(b"1 2\n" * 4 * MB) * 6400, "unpacks to more than the limit of 1,024 MB"),
        "comments.gz": (gzip.compress(b"1 2\n" + b"#\n" * 8 * MB) * 6400, "unpacks to more than the limit of 1,024 MB"),
        "zeros.bz2": (bz2.compress(bytes(16 * MB)) * 6400, "is binary data"),
        "claims.zip": (claims.getvalue(), "unpacks to more than the limit"),
        "line.csv": (b"a," * 100 * MB, "a line is longer than the limit of 16 MB"),
        "wide.csv": (b"a," * MB, "limit of 10,000 columns"),
        "deep.graphml": (b"<graphml>" + b"<graph>" * 5_000_000, "nested deeper than the limit of 100"),
        "deep.gml": (b"graph [\n" * 1_000_000, "nested deeper than the limit of 100"),
        "value.gexf": (b'<gexf a="' + b"a" * 40 * MB, "longer than the limit of 16 MB"),
        "corner.xlsx": (corner.getvalue(), "unpacks to more than the limit"),
        "long.parquet": (pd.DataFrame({"u": long_name, "v": 1}).to_parquet(), "unpacks to more than the limit"),
    }
    for name, (data, _) in cases.items():
        (tmp_path / name).write_bytes(data)
    command = [sys.executable, "-c", CAPPED, *(tmp_path / name for name in cases)]
    *messages, megabytes = subprocess.check_output(command, text=True, cwd=Path(__file__).parents[2]).splitlines()
    for name, (_, cause) in cases.items():
        (tmp_path / name).unlink()
        assert any(message.startswith(name) and cause in message for message in messages), (name, messages)
    assert int(megabytes) < 400
