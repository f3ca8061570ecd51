import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from pa_engine.io.distinct import distinct


@given(st.lists(st.lists(st.text("aé\0", max_size=5), min_size=1, max_size=150), min_size=1, max_size=4))
def test_texts_are_numbered_by_first_appearance(parts):
    names, codes = distinct([pa.array(["cut off", *part])[1:] for part in parts])
    assert names.to_pylist() == list(dict.fromkeys(text for part in parts for text in part))
    assert [names.take(numbers).to_pylist() for numbers in codes] == parts
