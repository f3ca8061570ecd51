"""The ageing curve."""

import numpy as np

from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.models.ageing.curve import Ageing
from pa_engine.outline.ageing import age, too_fast, units
from pa_engine.outline.charts.palette import IN, SIMULATION
from pa_engine.outline.charts.spec import Axis, Chart, Line, Mark, Panel, band
from pa_engine.outline.numbers import percent, percent_range

_YEAR = 365.25
_DRAWN_SHARE = 0.995  # of the citations. The ages beyond are long and nearly empty, and would squeeze the rest.


def ageing_chart(ageing: Ageing, words: Vocabulary) -> Chart:
    """A node's appeal against its age, beside half of the peak."""
    choices, half_life = ageing.curve["choices"].cumsum(), ageing.half_life
    curve = ageing.curve.iloc[: 2 + int((choices < _DRAWN_SHARE * choices.iloc[-1]).sum())]
    in_years = ageing.unit == "days" and curve["age"].max() > 3 * _YEAR
    ages, unit = curve["age"] / (_YEAR if in_years else 1), "years" if in_years else units(ageing, words)
    hover = [
        f"Age {age(row['age'], ageing, words)}\nAppeal {percent(row['appeal'])} "
        f"({percent_range(row['low'], row['high'])})\n"
        f"{words.edge.count(int(row['choices']))}"
        for row in curve.to_dict("records")
    ]
    top = 1.05 * max(1.0, min(curve["high"].max(), 1.5))
    marks: list[Mark] = [
        Line([0, ages.max()], [0.5, 0.5], width=1, dash="dot", colour=SIMULATION, name="Half of the peak"),
        band(ages, curve["low"], np.minimum(curve["high"], top), IN),
        Line(ages, curve["appeal"], size=5, colour=IN, name="Appeal", hover=hover),
    ]
    if ageing.guessed:
        title = f"Appeal by the time since {words.node.a} was first seen, which may not be its age"
    elif half_life.known:
        time = f"under {most}" if (most := too_fast(ageing, words)) else age(half_life.value, ageing, words)
        title = f"The appeal of {words.node.a} halves in {time}"
    else:
        title = f"The appeal of {words.node.a} does not clearly halve with age"
    alike = f"{words.node.many} with equally many {words.edge.many}"
    guide = f"It compares {alike}, with 95% intervals. Flat means no ageing."
    guide += " The oldest ages, which are hardly ever cited, are only in the table." * (len(curve) < len(ageing.curve))
    panel = Panel(Axis(f"Age, in {unit}", from_zero=True), Axis("Appeal, of its peak", (0, top), percent=True), marks)
    return Chart("ageing", title, guide, ageing.curve, [panel])
