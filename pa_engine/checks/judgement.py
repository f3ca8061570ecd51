"""From the rungs' scores to a verdict: where the miss comes from, and which model to use for what."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from pa_engine.models.ladder.fitting import SMALL_GAIN, is_clear_gain
from pa_engine.network import Side
from pa_engine.stats import UNKNOWN, Interval
from pa_engine.stats.rank_envelope import SMALL_MISFIT, Verdict

_NEAR_BEST_GAIN = 0.9


@dataclass(frozen=True)
class Score:
    """How one rung does on one side.

    Attributes:
        gain: See `SideFit.gains`.
        misfit: Of the simulated degrees. Its interval shows how much another seed could move it.
        chance: See `Comparison.chance`.
        verdict: See `Comparison.verdict`. None where nothing was compared.
    """

    gain: Interval
    misfit: Interval = UNKNOWN
    chance: float = math.nan
    verdict: Verdict | None = None

    @property
    def misses(self) -> bool:
        """Whether the misfit is clearly more than chance gives, and large enough to matter."""
        return self.verdict == "misses"

    @property
    def predicts(self) -> bool:
        """Whether the gain is clearly positive, and large enough to matter."""
        return is_clear_gain(self.gain)

    @property
    def row(self) -> dict[str, float | str | None]:
        """The values, by their names in a table."""
        row: dict[str, float | str | None] = {}
        for name, interval in (("gain", self.gain), ("misfit", self.misfit)):
            row |= {name: interval.value, f"{name}_low": interval.low, f"{name}_high": interval.high}
        return row | {"misfit_by_chance": self.chance, "verdict": self.verdict}


Scores = Mapping[str, Mapping[Side, Score]]


@dataclass(frozen=True)
class Miss:
    """The paper's misfit on one side, split by the assumption that causes it.

    Attributes:
        arrivals: The share that replaying the observed arrivals removes; 0 if that does no better. NaN
            where `paper` itself replays them.
        attachment: The further share that a free attachment function removes.
        left: The share that remains.
        age: The part of `left` that counting age removes, as a share of `misfit` too.
        rest: The verdict on the best of `paper`, `arrivals` and `free`.
        settled: Whether that rung does not miss, and nor does any with a smaller misfit.
    """

    misfit: float
    arrivals: float
    attachment: float
    left: float
    age: float
    rest: Verdict | None
    settled: bool


@dataclass(frozen=True)
class Judgement:
    """Each choice is the simplest rung that does about as well as the best. None if nothing can tell.

    Attributes:
        misses: For each side on which the linear model misses the degrees beyond chance.
        for_degrees: The rung to simulate, for a network with realistic degrees.
        for_prediction: The rung that foresees the next edge.
        for_both: A rung that would do for either, if there is one.
    """

    misses: dict[Side, Miss]
    for_degrees: str | None
    for_prediction: str | None
    for_both: str | None


def judge(scores: Scores) -> Judgement:
    """Judge rungs that are given simplest first, from `paper` on."""
    misses = {side: _miss(scores, side) for side in scores["paper"] if scores["paper"][side].misses}
    degrees, prediction = _good_for_degrees(scores), _good_for_prediction(scores)
    both = [name for name in degrees if name in prediction]
    return Judgement(misses, *(next(iter(names), None) for names in (degrees, prediction, both)))


def _miss(scores: Scores, side: Side) -> Miss:
    misfits = {name: scores[name][side].misfit.value for name in ("paper", "arrivals", "free") if name in scores}
    paper, best = misfits["paper"], min(misfits, key=misfits.__getitem__)
    replayed, bent = min(paper, misfits.get("arrivals", paper)), misfits[best]
    shares = 1 - replayed / paper if "arrivals" in scores else math.nan, (replayed - bent) / paper, bent / paper
    aged = min(bent, scores["age"][side].misfit.value) if "age" in scores else bent
    return Miss(paper, *shares, (bent - aged) / paper, scores[best][side].verdict, passes(scores, best, side))


def passes(scores: Scores, name: str, side: Side) -> bool:
    """Whether this rung's misfit is smaller than that of every rung that misses."""
    own = scores[name][side].misfit.value
    return not any(by_side[side].misses and by_side[side].misfit.value <= own for by_side in scores.values())


def _good_for_degrees(scores: Scores) -> list[str]:
    sides = [side for side in scores["paper"] if not math.isnan(scores["paper"][side].chance)]
    if not sides:
        return []
    misfits = {name: fmean(by_side[side].misfit.value for side in sides) for name, by_side in scores.items()}
    enough = min(misfits.values()) + SMALL_MISFIT
    if all(passes(scores, "paper", side) for side in sides):
        enough = max(enough, misfits["paper"])
    close = [name for name in scores if misfits[name] <= enough]
    return [name for name in close if all(passes(scores, name, side) for side in sides)] or close


def _good_for_prediction(scores: Scores) -> list[str]:
    sides = [side for side in scores["paper"] if scores["paper"][side].gain.known]
    if not sides:
        return []
    gains = {name: fmean(by_side[side].gain.value for side in sides) for name, by_side in scores.items()}
    clear = [name for name in scores if gains[name] > 0 and any(scores[name][side].predicts for side in sides)]
    if not clear:
        return [name for name in scores if gains[name] >= -SMALL_GAIN]
    return [name for name in clear if gains[name] >= _NEAR_BEST_GAIN * max(gains[name] for name in clear)]
