import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from pa_engine.io.distinct import distinct

# Many share their start, and end on either side of a word's eight bytes.
TEXTS = st.builds(str.__add__, st.sampled_from(["", "x" * 6, "x" * 14]), st.text("aé\0", max_size=5))


@given(st.lists(st.lists(TEXTS, min_size=1, max_size=150), min_size=1, max_size=4))
def test_texts_are_numbered_by_first_appearance(parts):
    names, codes = distinct([pa.array(["cut off", *part])[1:] for part in parts])
    assert names.to_pylist() == list(dict.fromkeys(text for part in parts for text in part))
    assert [names.take(numbers).to_pylist() for numbers in codes] == parts
