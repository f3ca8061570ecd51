"""What users stored with release 0.1.0 opens whole. The files in stored/ were written by it."""

import json
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest

import pa_engine as pa
from pa_engine.analysis.configuration import Configuration
from pa_engine.lessons.mystery import mystery_network, reveal
from pa_engine.lessons.slips import Slip

STORED = Path(__file__).parent / "stored"
NETWORKS = json.loads((STORED / "networks.json").read_text())


def settings_file(name):
    return Configuration.from_json((STORED / name).read_bytes(), name)


@pytest.mark.parametrize("name", NETWORKS)
def test_a_saved_network_has_its_edges_in_their_order(name):
    network = pa.read(STORED / name)
    assert {key: getattr(network, key) for key in NETWORKS[name]} == NETWORKS[name]
    rows = pd.read_csv((STORED / name).with_suffix(".csv"))
    rows = rows.replace(r"^'(?=[=@])", "", regex=True)  # the CSV file escapes formulas
    frame = network.to_frame()
    if network.dated:
        rows["time"] = pd.to_datetime(rows["time"], utc=True).dt.tz_localize(None)
    assert set(rows) - set(frame) <= {"edge_order", "row_before_shuffle"}
    assert frame.to_dict("list") == rows[frame.columns].to_dict("list")
    if network.ties == "shuffled":
        assert network.rows.tolist() == rows["row_before_shuffle"].tolist()


@pytest.mark.parametrize("name", ["settings.json", "settings_as_directed.json", "settings_in_the_docs.json"])
def test_a_settings_file_keeps_every_choice(name):
    stored, again = json.loads((STORED / name).read_text()), json.loads(settings_file(name).to_json())
    assert again["version"] == 2
    if "as_directed" in stored["reading"]:
        stored["reading"]["kind"] = "directed" if stored["reading"].pop("as_directed") else None
    for group in ("reading", "settings", "view"):
        assert {key: again[group][key] for key in stored[group]} == stored[group]


def test_a_settings_file_gives_its_results():
    settings = asdict(settings_file("settings.json").settings)
    reduced = pa.analyze(pa.example("talk"), **settings | {"runs": 0}).to_dict()["reduced"]
    assert (reduced["edges"], reduced["mle"]["delta_in"]["value"]) == (59_976, pytest.approx(0.506067, abs=1e-6))


def test_a_slip_is_still_right_for_its_class():
    slip = Slip.from_csv((STORED / "slip.csv").read_bytes())
    assert all(slip.marks(reveal(slip.class_code, "QCEA-V5DN-E92M-183J-4B9M")).values())
    network = mystery_network(slip.class_code, slip.student).network
    assert Slip.of(slip.class_code, slip.student, network, slip.broadcaster, slip.change_step) == slip
