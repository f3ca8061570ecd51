"""The one palette: hues of Okabe and Ito's colour-blind-safe set, at a lightness that reads on white and near-black."""

from enum import StrEnum

from pa_engine.network import Side


class Colour(StrEnum):
    """A colour by its role. In grey print, a chart's earlier colours get the plainer lines and markers."""

    IN = "#2b83c9"
    OUT = "#d9680f"
    THEORY = "#0f9d78"
    ACCENT = "#c25e9b"
    GOLD = "#b58a00"
    SIMULATION = "#858b98"


IN, OUT, THEORY, ACCENT, GOLD, SIMULATION = Colour
SIDE_COLOURS: dict[Side, Colour] = {"in": IN, "out": OUT, "all": IN}
