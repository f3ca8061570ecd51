import io

import pandas as pd
import pytest
from rich.console import Console

from pa_engine.outline.blocks import Table
from pa_engine.render.terminal import outline_text, print_outline


@pytest.mark.parametrize(("width", "parts"), [(60, 2), (80, 2), (100, 1), (120, 1)])
def test_a_wide_table_comes_in_parts_and_breaks_no_figure(width, parts):
    figures = [f"0.00021{column}" for column in range(8)]
    columns = {f"c{place}": [f"{figure}\n0.00013 to 0.00035"] for place, figure in enumerate(figures)}
    table = Table("Checks", pd.DataFrame({"Check": ["Half the limit\n86,980 edges"], **columns}))
    print_outline([table], Console(file=(file := io.StringIO()), width=width, force_terminal=True, color_system=None))
    words = file.getvalue().split()
    assert [word for word in words if word in figures] == figures
    assert words.count("0.00035") == 8
    assert words.count("Check") == parts


def test_a_narrow_table_keeps_all_of_a_cells_small_print_on_its_line():
    table = Table("Scores", pd.DataFrame({"Model": ["free"], "Misfit": ["0.02\n0.01 to 0.03\nclose"]}))
    assert "0.02 (0.01 to 0.03; close)" in outline_text([table])
