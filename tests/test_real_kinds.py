"""Real networks of the other kinds, against a separate implementation's answers."""

import json

import pytest

import pa_engine as pa

FILES = (
    "kinds/scotus_allcites.txt.gz",
    "kinds/hepth_2000_2002.csv.gz",
    "temporal/pubmed-edges.csv.gz",
    "kinds/coauthor.csv",
    "kinds/facebook_wall.txt.gz",
    "kinds/fb-forum.txt.gz",
    "kinds/edit-skwiktionary.txt.gz",
)


def near(value):
    """The order within a moment leaves this much freedom."""
    return pytest.approx(value, abs=0.05 + 0.03 * abs(value))


@pytest.mark.parametrize("name", FILES)
def test_the_estimates_match(real_data, name):
    expected = json.loads((real_data / "kinds/expected.json").read_text())[name]
    options = {key: real_data / value if key == "nodes" else value for key, value in expected["options"].items()}
    network = pa.read(real_data / name, kind=expected["kind"], **options)
    fitted = pa.fit(network)
    assert (network.edges, network.nodes) == (expected["edges"], expected["nodes"])
    assert set(fitted.estimates) == {key for key in expected if key.startswith("delta")}
    if (ageing := fitted.ageing) is None:
        assert all(estimate.value == near(expected[key]) for key, estimate in fitted.estimates.items())
    else:
        assert ageing.without.value == near(expected["without_ageing"])
        assert (ageing.uncorrected or fitted["delta_in"]).value == pytest.approx(expected["delta_in"], rel=0.1)
        assert ageing.guessed == ("pubmed" in name) != ageing.half_life.known


def test_igraphs_price_model_gives_its_offset(real_data):
    fitted = pa.fit(real_data / "kinds/igraph_price.csv.gz")
    assert fitted.ageing.without.value == pytest.approx(1, abs=0.02)
    assert 1 in fitted["delta_in"]


def test_a_forums_users_are_not_its_topics_and_make_no_broadcasts(real_data):
    results = pa.analyze(pa.read(real_data / "kinds/fb-forum.txt.gz", kind="two-mode"), runs=0).to_dict()
    assert (results["input"]["nodes"], results["broadcasters"], results["reduced"]) == (899 + 522, [], None)
    assert results["full"]["edges"] == 33_720
    assert results["full"]["model"]["floors"] == {"in": 1, "out": 1}
