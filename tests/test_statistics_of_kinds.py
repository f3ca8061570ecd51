"""The quick part of the statistical suite for the kinds of network."""

import pytest

from verification import kinds
from verification.checks import missed


@pytest.mark.parametrize(
    ("name", "periods"),
    [
        ("directed, δ = 2 and 1", 10),
        ("citation, igraph, δ = 1", None),
        ("undirected, NetworkX, δ = 0", None),
        ("two-mode, no repeats, δ = 0 and 3", 10),
    ],
)
def test_intervals_cover_and_tests_keep_their_size(name, periods):
    figures = kinds.measure(kinds.CASES[name], [periods], networks=50, edges=4_000, tested=20)[periods]
    assert missed(figures) == {}
