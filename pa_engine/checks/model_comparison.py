"""Simulate the fitted rungs, and compare them on their degrees and on the held-out edges."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pa_engine.checks.envelope import compare_degrees, simulate_runs
from pa_engine.checks.judgement import Judgement, Score, judge
from pa_engine.models.ladder.fitting import Ladder
from pa_engine.network import Network, Side
from pa_engine.runtime.display import Displayed
from pa_engine.runtime.serialize import plain
from pa_engine.runtime.workers import Progress
from pa_engine.settings import LADDER_RUNS, SEED
from pa_engine.stats import MODEL_CUTOFF, UNKNOWN, Interval
from pa_engine.stats.rank_envelope import RUNS_TO_JUDGE, Comparison, misfit

_RESAMPLES = 50
_JSON_NAMES = {"too_few": "lack"}


@dataclass(frozen=True, eq=False, repr=False)
class ModelComparison(Displayed):
    """The ladder's results for one network.

    Attributes:
        ladder: The fits, with each side's curves and exponent: `ladder["in"].attachment`.
        envelopes: By rung and side, the simulated degrees beside the data's. Empty with no runs.
        scores: By rung and side, the gain and the misfit.
    """

    ladder: Ladder
    envelopes: dict[str, dict[Side, Comparison]]
    scores: dict[str, dict[Side, Score]]
    runs: int
    seed: int

    def __repr__(self) -> str:
        return repr(self.summary)

    @property
    def judgement(self) -> Judgement:
        """Where the paper's miss comes from, and which model to use for what."""
        return judge(self.scores)

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each `model` and `side`, with the fields of `Score` and their intervals as columns."""
        rows = {(name, side): score.row for name, by_side in self.scores.items() for side, score in by_side.items()}
        return pd.DataFrame(list(rows.values()), pd.MultiIndex.from_tuples(rows, names=["model", "side"]))

    def simulate(self, model: str, seed: int | None = None) -> Network:
        """See `Ladder.simulate`."""
        return self.ladder.simulate(model, seed)

    def to_dict(self) -> dict[str, Any]:
        """Every result, as the values of strict JSON: what `pa-engine compare --json` prints."""
        models = [{"name": name, **{side: s.row for side, s in scores.items()}} for name, scores in self.scores.items()]
        sides = {
            side: {_JSON_NAMES.get(name, name): value for name, value in vars(fitted).items() if name != "gains"}
            for side, fitted in self.ladder.sides.items()
        }
        results = {"models": models, "sides": sides, "verdict": self.judgement, "runs": self.runs, "seed": self.seed}
        return dict(plain(results))


def simulate_ladder(
    ladder: Ladder, runs: int, seed: int, executor: Executor | None = None, progress: Progress | None = None
) -> ModelComparison:
    """Simulate each fitted rung `runs` times. With no runs there are gains but no misfits."""
    runs, seed = LADDER_RUNS.check(runs), SEED.check(seed)
    simulated = simulate_runs(list(ladder.models.values()), ladder.start, seed, range(runs), executor, progress)
    by_name = zip(ladder.models, simulated, strict=True)
    envelopes = {name: compare_degrees(ladder.degrees, tables) for name, tables in by_name if runs}

    def score(name: str, side: Side) -> Score:
        gain = ladder[side].gains.get(name, UNKNOWN)
        if not runs or ladder[side].too_few:
            return Score(gain)
        envelope = envelopes[name][side]
        return Score(gain, _misfit(envelope), envelope.chance, envelope.verdict)

    scores = {name: {side: score(name, side) for side in ladder.sides} for name in ladder.models}
    return ModelComparison(ladder, envelopes, scores, runs, seed)


def _misfit(envelope: Comparison) -> Interval:
    """The misfit with its bootstrap interval."""
    runs = envelope.simulations
    if len(runs) < RUNS_TO_JUDGE:
        return Interval(envelope.misfit)
    draws = np.random.default_rng(0).integers(len(runs), size=(_RESAMPLES, len(runs)))
    spread = np.std([misfit(envelope.data, [runs[run] for run in draw]) for draw in draws], ddof=1)
    width = math.sqrt(MODEL_CUTOFF) * float(spread)
    return Interval(envelope.misfit, max(envelope.misfit - width, 0.0), envelope.misfit + width)
