"""The sizes and looks in which a chart is printed."""

from dataclasses import dataclass
from typing import Literal

Format = Literal["svg", "png"]
StyleName = Literal["colour", "journal", "half-page", "page"]


@dataclass(frozen=True)
class Style:
    """The size and look of a printed chart. Its background is always white.

    Attributes:
        width: In inches.
        height: In inches, of the panels of a chart of the usual height. Headline and legend add to it.
        font: In points.
        pen: Points for each pixel of a line's width or a marker's size on screen.
        dpi: The resolution of a PNG.
        headline: Whether the finding stands above the chart, and the guide below.
        origin: Whether a line under the chart names its data, as a figure must that stands alone.
        grey: Whether dashes and markers take the place of colour.
    """

    width: float
    height: float
    font: float
    pen: float
    dpi: int = 200
    headline: bool = False
    origin: bool = False
    grey: bool = False


STYLES: dict[StyleName, Style] = {
    "colour": Style(7.0, 3.6, 10, 0.8, headline=True, origin=True),
    "journal": Style(3.35, 2.3, 7, 0.5, dpi=600, origin=True, grey=True),  # 85 mm, one column of two
    "half-page": Style(3.9, 2.6, 8, 0.6),
    "page": Style(8.1, 2.6, 8, 0.6),
}
