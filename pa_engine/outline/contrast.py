"""Do these networks, or these periods, grow differently?"""

from itertools import combinations

import pandas as pd

from pa_engine.analysis.contrast import ERROR_RATE, LIKE_MEAN_DEGREE, LIKE_SIZE, MEASURES, TOP_SHARE, Contrast, Measure
from pa_engine.outline.numbers import MISSING, interval, rounded
from pa_engine.stats import Interval
from pa_engine.words import counted, listed, named

HEADINGS: dict[Measure, str] = {
    "share": "Ignoring popularity",
    "theta": "Exponent θ",
    "concentration": f"Top {TOP_SHARE:.0%} hold",
    "delta": "δ",
}
MEANINGS = {
    HEADINGS["share"]: "The share of choices that is as if made blindly. There is none where δ is below 0.",
    HEADINGS["theta"]: "The power in degree^θ + δ: 1 is linear, and below 1 each further edge counts for less.",
    HEADINGS["concentration"]: "Their share of the edges. Its interval is the spread of the fitted model's networks.",
    HEADINGS["delta"]: "Each node's head start. It counts edges, so it means little across different mean degrees.",
}
_NAMES: dict[Measure, str] = {
    "share": "the share of choices that ignores popularity",
    "theta": "θ",
    "concentration": f"the share of the top {TOP_SHARE:.0%}",
    "delta": "δ",
}
_MOST_PAIRS = 6


def shown(name: Measure, measure: Interval) -> tuple[str, str]:
    """A measure's value and its interval, which is empty if it has none."""
    if not measure.known:
        return MISSING, ""
    if name in ("theta", "delta"):
        return rounded(measure)[0], interval(measure.low, measure.high)
    # Whole percentages would often make two shares that differ read the same.
    value, low, high = rounded(Interval(*(100 * part for part in (measure.value, measure.low, measure.high))), 2)
    return f"{value}%", "" if low == high else f"{low}% to {high}%"


def headline(contrast: Contrast) -> str:
    """What differs, in a few words."""
    differences = contrast.differences
    real = [_NAMES[name] for name in MEASURES if differences["differs"][differences["measure"] == name].any()]
    if differences.empty:
        return "Nothing can be compared with an interval"
    return f"They differ in {listed(real)}" if real else "No difference stands out from chance and bursts"


def verdict(contrast: Contrast) -> list[str]:
    """Which differences are real, a sentence for each pair that has any."""
    if (differences := contrast.differences).empty:
        return ["No measure has an interval for two of these, so no difference can be tested."]
    measures, said = {each.name: each.measures for each in contrast.networks}, []
    for first, second in combinations(measures, 2):
        real = differences[differences["differs"] & (differences["first"] == first) & (differences["second"] == second)]
        values = [
            f"{_NAMES[name]} ({' against '.join(shown(name, measures[each][name])[0] for each in (first, second))})"
            for name in real["measure"]
        ]
        said += [f"{named(first)} and {named(second)} differ in {listed(values)}."] * bool(values)
    skipped = [_NAMES[name] for name in MEASURES if name not in set(differences["measure"])]
    untested = [f"There is no test here of {listed(skipped)}."] * bool(skipped)
    if not said:
        return ["No difference stands out from chance and bursts. That does not prove that they grow alike.", *untested]
    more = [f"So do {counted(len(said) - _MOST_PAIRS, 'more pair')}."] * (len(said) > _MOST_PAIRS)
    rest = [] if differences["differs"].all() else ["No other tested difference stands out from chance and bursts."]
    return [*said[:_MOST_PAIRS], *more, *rest, *untested]


def limits(contrast: Contrast) -> list[str]:
    """How the differences were tested, and which were not."""
    differences, pairs = contrast.differences, len(list(combinations(contrast.networks, 2)))
    rules = {
        "concentration": "Concentration is tested only between whole histories of one kind whose sizes are within a "
        f"factor of {LIKE_SIZE:g}, and needs simulations.",
        "delta": "δ is tested only within one kind, and where the mean degrees are within "
        f"{LIKE_MEAN_DEGREE - 1:.0%} of each other.",
    }
    rate = f"Networks that grow alike are said to differ {ERROR_RATE:.0%} of the time at most, over the whole table."
    untested = [rule for name, rule in rules.items() if (differences["measure"] == name).sum() < pairs]
    return [" ".join([rate, *untested, *["θ has age counted wherever age matters."] * contrast.with_age])]


def origin(contrast: Contrast) -> str:
    """What an exported figure or table must say of its networks."""
    groups = {
        "Simulated": [each for each in contrast.networks if each.simulated],
        "Reduced": [each for each in contrast.networks if each.network == "reduced"],
        "The test of fit rejects the linear model for": [each for each in contrast.networks if each.rejected],
    }
    said = [
        f"{label}: {'all' if len(group) == len(contrast.networks) else listed([named(each.name) for each in group])}."
        for label, group in groups.items()
        if group
    ]
    return " ".join(["Maximum likelihood.", *said])


def contrast_table(contrast: Contrast) -> pd.DataFrame:
    """A row for each network."""
    rows = []
    for each in contrast.networks:
        about = f"{each.kind}{', reduced' * (each.network == 'reduced')}; {counted(each.edges, 'edge')}"
        cells = {HEADINGS[name]: "\n".join(filter(None, shown(name, each.measures[name]))) for name in MEASURES}
        rows.append({"Network": f"{each.name}\n{about}"} | cells)
    return pd.DataFrame(rows)
