import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pyarrow as pa
import pytest

from pa_engine.io import unpack
from tests.io.samples import CLEAN, answered, assert_clean, lines, parse, question, refusal

DATA = CLEAN.encode()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(members, mode="w:bz2"):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return file.getvalue()


KONECT = {"net/README.net": b"About", "net/meta.net": b"name: net", "net/ent.net.name": b"a", "net/out.net": DATA}
PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
    "zstd with a skippable frame": lambda data: b"\x50\x2a\x4d\x18\2\0\0\0hi" + PACKERS["zstd"](data),
    "gzip twice": lambda data: gzip.compress(gzip.compress(data)),
    "gzip in parts": lambda data: gzip.compress(data[:30]) + gzip.compress(data[30:]),
    "zip": lambda data: zipped({"d/": b"", "d/e.csv": data, "__MACOSX/d/._e.csv": b"\0", "d/.DS_Store": b"\0"}),
    "gzip in zip": lambda data: zipped({"README.txt": b"About", "e.csv.gz": gzip.compress(data)}),
    "konect": lambda data: tarred(KONECT | {"net/out.net": data}),
    "tar.gz": lambda data: tarred({"./e.csv": data, "./._e.csv": b"\0"}, "w:gz"),
}


@pytest.mark.parametrize("form", PACKERS)
def test_a_packed_file_gives_the_clean_result(form):
    assert_clean(parse(PACKERS[form](DATA)))


@pytest.mark.parametrize("form", PACKERS)
@pytest.mark.parametrize("share", [0.5, 0.999])
def test_a_cut_off_archive_is_refused(form, share):
    packed = PACKERS[form](lines([(n, n * n % 977) for n in range(3000)]).encode())
    assert "cut off or damaged" in refusal(packed[: int(len(packed) * share)])


def test_a_tar_member_too_large_to_keep_is_read_again(monkeypatch):
    monkeypatch.setattr(unpack, "_KEPT_BYTES", 10)
    assert_clean(parse(tarred(KONECT)))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_several_members_are_asked_about(pack):
    assert_clean(parse(pack({"d/nodes.csv": b"id,name\n1,a\n", "d/citations.csv": DATA})))
    archive = pack({"d/more.csv": b"1,2\n", "d/edges.csv": DATA})
    assert question(archive).candidates == ("d/edges.csv", "d/more.csv")
    assert_clean(answered(archive))
    assert_clean(parse(archive, member="d/edges.csv"))
    assert_clean(parse(archive, member="edges.csv"))
    assert_clean(answered(archive, member="other.csv"))


def test_an_archive_without_data_says_so():
    assert "no data file" in refusal(zipped({"README.md": b"About"}))
    assert "no data file" in refusal(zipped({}))
