"""Do these networks, or these periods, grow differently?"""

from collections import defaultdict
from itertools import combinations, compress

import pandas as pd

from pa_engine.analysis.contrast import ERROR_RATE, LIKE_MEAN_DEGREE, LIKE_SIZE, MEASURES, TOP_SHARE, Contrast, Measure
from pa_engine.outline.glossary import capital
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
# In the order of a list, where nothing may follow "ignores popularity".
_NAMES: dict[Measure, str] = {
    "theta": "θ",
    "delta": "δ",
    "concentration": f"the share of the top {TOP_SHARE:.0%}",
    "share": "the share of choices that ignores popularity",
}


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
    real = [_NAMES[name] for name in _NAMES if differences["differs"][differences["measure"] == name].any()]
    if differences.empty:
        return "Nothing can be compared with an interval"
    return f"They differ in {listed(real)}" if real else "No difference stands out from chance and bursts"


def verdict(contrast: Contrast) -> list[str]:
    """Which differences are real, which are not, and which of the table's measures are not tested at all."""
    if contrast.differences.empty:
        return ["No measure has an interval for two of these, so no difference can be tested."]
    *first, last = _tested(contrast)
    on_show = [name for name in _NAMES if sum(each.measures[name].known for each in contrast.networks) > 1]
    untested = [_NAMES[name] for name in on_show if name not in set(contrast.differences["measure"])]
    return [*first, f"{last} There is no test of {_either(untested)} here." if untested else last]


def _tested(contrast: Contrast) -> list[str]:
    differences = contrast.differences
    real, is_pair = differences[differences["differs"]], len(contrast.networks) == 2
    differing = [name for name in MEASURES if name in set(real["measure"])]
    alike = [_NAMES[name] for name in _NAMES if name in set(differences["measure"]) - set(differing)]
    who = listed([named(each.name) for each in contrast.networks]) if is_pair else "these networks"
    no_sign = f"no difference stands out from chance and bursts in {_either(alike)}"
    if not differing:
        return [f"Between {who}, {no_sign}. That does not prove that they grow alike."]
    if is_pair:
        values = [
            f"{_NAMES[name]} ({' against '.join(shown(name, each.measures[name])[0] for each in contrast.networks)})"
            for name in differing
        ]
        return [f"{who} differ in {listed(values)}.", *[f"{capital(no_sign)}."] * bool(alike)]
    rest = ["No other tested difference stands out from chance and bursts."] * (len(real) < len(differences))
    return [*(f"In {_NAMES[name]}, {_ranking(real[real['measure'] == name])}." for name in differing), *rest]


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _ranking(real: pd.DataFrame) -> str:
    """Which networks are below which, from one measure's real differences. Those below the same ones go together."""
    above: dict[str, list[str]] = defaultdict(list)
    for first, second, difference in real[["first", "second", "difference"]].itertuples(index=False):
        lower, higher = (first, second) if difference > 0 else (second, first)
        above[named(lower)].append(named(higher))
    below: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for lower in sorted(above, key=lambda name: -len(above[name])):
        below[tuple(sorted(above[lower]))].append(lower)
    return "; ".join(
        f"{listed(lower)} {'is' if len(lower) == 1 else 'are'} below {listed(higher)}"
        for higher, lower in below.items()
    )


def limits(contrast: Contrast) -> list[str]:
    """How the differences were tested, and which were not."""
    differences, pairs = contrast.differences, len(list(combinations(contrast.networks, 2)))
    rules = {
        "share": "Where a network has no share of choices that ignores popularity, that is not tested.",
        "concentration": f"The top {TOP_SHARE:.0%} are tested only between whole histories of one kind whose sizes are "
        f"within a factor of {LIKE_SIZE:g}, and need simulations.",
        "delta": "δ is tested only within one kind, and where the mean degrees are within "
        f"{LIKE_MEAN_DEGREE - 1:.0%} of each other.",
    }
    if pairs == 1 and any(each.later for each in contrast.networks):
        rules["concentration"] = (
            f"The top {TOP_SHARE:.0%} are not tested in a later period, as their share can change with a network's age."
        )
    rate = f"Networks that grow alike are said to differ {ERROR_RATE:.0%} of the time at most, over the whole table."
    untested = [rule for name, rule in rules.items() if (differences["measure"] == name).sum() < pairs]
    aged = ["θ has age counted wherever age matters."] * contrast.with_age
    return [" ".join([rate, *untested, *aged, *_rejection(contrast)])]


def origin(contrast: Contrast) -> str:
    """What an exported figure or table must say of its networks."""
    simulated = _which(contrast, [each.simulated for each in contrast.networks])
    reduced = _which(contrast, [each.network == "reduced" for each in contrast.networks])
    said = [f"Simulated: {simulated}."] * bool(simulated) + [f"Reduced: {reduced}."] * bool(reduced)
    data = [f"Data: {contrast.split_from}."] * bool(contrast.split_from)
    return " ".join([*data, "Maximum likelihood.", *said, *_rejection(contrast)])


def _rejection(contrast: Contrast) -> list[str]:
    rejected = _which(contrast, [bool(each.rejected) for each in contrast.networks])
    return [f"The test of fit rejects the linear model for {rejected}."] * bool(rejected)


def _which(contrast: Contrast, marks: list[bool]) -> str:
    if all(marks):
        return "both" if len(marks) == 2 else "all"
    return listed([named(each.name) for each in compress(contrast.networks, marks)])


def contrast_table(contrast: Contrast) -> pd.DataFrame:
    """A row for each network."""
    rows = []
    for each in contrast.networks:
        about = f"{each.kind}{', reduced' * (each.network == 'reduced')}{', simulated' * each.simulated}"
        about += f"; {counted(each.edges, 'edge')}"
        cells = {HEADINGS[name]: "\n".join(filter(None, shown(name, each.measures[name]))) for name in MEASURES}
        rows.append({"Network": f"{each.name}\n{about}"} | cells)
    return pd.DataFrame(rows)
