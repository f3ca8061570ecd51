import pytest

from pa_engine.errors import InputError
from pa_engine.io.options import ReadOptions


@pytest.mark.parametrize(
    "wrong",
    [{"order": "random"}, {"ties": "sorted"}, {"separator": "::"}, {"encoding": "zip"}, {"date_format": "dmy"}],
)
def test_a_wrong_value_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong.values()))):
        ReadOptions(**wrong)


def test_spellings_of_a_separator_are_one_cache_key():
    assert len({ReadOptions(separator=spelling) for spelling in ("tab", "\\t", "\t")}) == 1
