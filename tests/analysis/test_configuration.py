import subprocess
import sys

import pytest

import pa_engine as pa
from pa_engine.analysis.configuration import DEFAULTS, Configuration

CHOSEN = DEFAULTS.changed(
    source="from", header=True, threshold=7, keep=["a b", "é&=1"], since="2020", no_loops=True, story=3
)


def test_choices_survive_a_file_and_a_link():
    assert Configuration.from_json(CHOSEN.to_json().encode(), "x.json") == CHOSEN
    assert Configuration.from_link(CHOSEN.to_link()) == (CHOSEN.changed(source=None, header=None), [])
    assert DEFAULTS.to_link() == {}


def test_a_version_1_file_opens():
    stored = b"""{"format": "pa-engine settings", "version": 1, "reading": {"source": "from", "header": true},
        "settings": {"threshold": 7, "keep": ["a b", "\\u00e9&=1"], "since": "2020", "no_loops": true},
        "view": {"story": 3}}"""
    assert Configuration.from_json(stored, "x.json") == CHOSEN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"source,target", "not a pa-engine settings file"),
        (b"[" * 50_000, "not a pa-engine settings file"),
        (b'{"format": "pa-engine settings", "version": 3}', "Upgrade"),
        (b'{"format": "pa-engine settings", "version": 1, "reading": {"as_directed": "no"}}', "true or false"),
        (b'{"format": "pa-engine settings", "version": 2, "reading": {"as_directed": true}}', "no setting"),
        (b'{"format": "pa-engine settings", "version": 1, "view": 3}', "damaged"),
        (b'{"format": "pa-engine settings", "version": 1, "settings": {"no_loops": "no"}}', 'no_loops cannot be "no"'),
        (b'{"format": "pa-engine settings", "version": 1, "settings": {"colour": 1}}', 'no setting "colour"'),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused(content, message):
    with pytest.raises(pa.InputError, match=message):
        Configuration.from_json(content, "x.json")


@pytest.mark.parametrize(
    "choice", [{"threshold": True}, {"threshold": "7"}, {"seed": 1.5}, {"keep": "ann"}, {"keep": [[]]}, {"overlay": []}]
)
def test_a_value_of_the_wrong_type_is_refused_by_its_name(choice):
    with pytest.raises(pa.InputError, match=f"^{next(iter(choice))} cannot be "):
        DEFAULTS.changed(**choice)


def test_the_command_line_starts_without_pydantic():
    code = "import sys, pa_engine.cli, pa_engine.analysis.configuration; sys.exit('pydantic' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_nonsense_in_a_link_is_named_and_the_rest_kept():
    query = {
        "threshold": ["1"],
        "window": ["500"],
        "overlay": ["pie"],
        "no_loops": ["maybe"],
        "member": ["x"],
        "utm": ["y"],
    }
    assert Configuration.from_link(query) == (DEFAULTS.changed(window=500), ["threshold", "overlay", "no_loops"])
