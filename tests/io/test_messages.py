import gzip
import io
import os
import pickle
import shlex
import subprocess
import sys

import pytest

from pa_engine.io import workbook
from pa_engine.io.files import read
from pa_engine.io.limits import Limits
from pa_engine.io.messages import ReadError, as_flags, keywords, reword
from tests.io.samples import CLEAN, assert_clean, parse, question
from tests.io.test_formats import workbook as book


def test_options_become_flags():
    options = {"source": 'say "hi", `x`', "target": 2, "header": False, "day_first": False, "skip_bad_rows": True}
    flags = """--source 'say "hi", `x`' --target 2 --no-header --month-first --skip-bad-rows"""
    assert as_flags(f"Use {keywords(options)} or `date_format`.") == f"Use {flags} or --date-format."


def test_the_flags_that_a_command_suggests_work(tmp_path):
    (tmp_path / "talk.csv").write_text(CLEAN.replace("source,target", "the mentor,a pupil"), encoding="utf-8")
    command = [sys.executable, "-m", "pa_engine", "fit", tmp_path / "talk.csv", "--runs", "0"]
    advice = subprocess.run(command, capture_output=True, text=True, check=False).stderr.splitlines()[1]
    flags = shlex.split(advice.partition(": ")[2])
    assert flags == ["--source", "the mentor", "--target", "a pupil", "--time", "time"]
    assert subprocess.run([*command, *flags], capture_output=True, check=False).returncode == 0


def test_the_files_text_can_be_masked_whatever_it_holds():
    asked = question('from,to,date\nann,bob,2020-01-01\nbob,cy,2020-01-02\ncy,ann,"ann said ""`order`"", bob"\n')
    masked = reword(asked.question, lambda name, _: name.upper(), lambda _: "…", name=("talk.csv", "The file"))
    assert masked == (
        "The file, line 4: … in column … is not a date. "
        "Mend it, give the pattern with DATE_FORMAT, or choose another column with TIME."
    )
    assert "--order" not in as_flags(str(asked))


@pytest.mark.parametrize(
    ("content", "options", "columns"),
    [
        (CLEAN, {"time": "x"}, ("source", "target", "time")),
        (CLEAN, {"limits": Limits(edges=2)}, ("source", "target", "time")),
        ("from,to\n1.23457E+18,5\n", {}, ("from", "to")),
        ("name\nann\n", {}, ("column 1",)),
        ("mentor,pupil\n" + "ann,bob\nbob,cy\n" * 5, {}, ("column 1", "column 2")),
    ],
)
def test_every_failure_carries_the_first_rows(content, options, columns):
    with pytest.raises(ReadError) as caught:
        parse(content, **options)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (str(error), error.reading.columns) == (str(caught.value), columns)
    assert len(error.reading.preview) > 0


def test_a_failure_in_one_sheet_lists_them_all():
    with pytest.raises(ReadError) as caught:
        parse(book(notes=[["a"], ["b"]], edges=[("from", "to"), ("a", "b")]), member="2")
    assert caught.value.reading.members == ("Sheet", "notes", "edges")


def test_our_own_fault_is_not_called_damage(monkeypatch):
    monkeypatch.setattr(workbook, "_check_extent", lambda: None)
    with pytest.raises(TypeError):
        parse(book(edges=[("from", "to"), ("a", "b")]))


def test_a_pipe_is_read():
    output, into = os.pipe()
    os.write(into, gzip.compress(CLEAN.encode()))
    os.close(into)
    with io.FileIO(output) as stream:
        assert_clean(read(stream))
