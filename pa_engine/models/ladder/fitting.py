"""Fit every rung to a network, and score each on the edges that it has not seen. Nothing is simulated."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

import pandas as pd

from pa_engine.errors import InputError
from pa_engine.models.history import Tables, degree_tables, history_of
from pa_engine.models.ladder.baseline import Ground
from pa_engine.models.ladder.binned import BinnedModel
from pa_engine.models.ladder.climb import Climb
from pa_engine.models.ladder.curves import DegreeSlope, attachment_curve, degree_slope, recency_curve
from pa_engine.models.ladder.exponent import Exponent
from pa_engine.models.ladder.rungs import RUNGS, Rung
from pa_engine.models.linear.parameters import Parameters
from pa_engine.models.linear.simulate_edges import generator
from pa_engine.models.protocol import STREAM, Model, Start
from pa_engine.network import Network, Period, Side, delta_name, whole
from pa_engine.runtime.memory import release_freed_memory
from pa_engine.runtime.workers import Progress, both, for_each_side
from pa_engine.stats import DegreeTable, Estimate, Interval

FEWEST_EDGES = 200
FEWEST_CHOICES = 100
FEWEST_NODES = 10

SMALL_GAIN = 0.02
"""A gain below this does not matter. It is in nats a choice: the chosen node gets 2% more probability."""

LADDER_BYTES_PER_EDGE = 220
"""The most memory that fitting or simulating the ladder takes, with the network and its history."""

_ONE_SIDE_AT_A_TIME = 10_000_000  # edges; a side's transitions take up to 50 bytes an edge
_WORTH_RELEASING = 500_000  # edges

TooFew = Literal["few-choices", "few-nodes"]


@dataclass(frozen=True, eq=False)
class SideFit:
    """What the fits say of one side. A curve that the data cannot support is an empty frame.

    Attributes:
        choices: How many steps chose an existing node.
        too_few: Why the side has no results at all, if so.
        delta: The linear model's offset, with no regard to age.
        scored: How many choices the fits rest on. Fewer than `choices` where pairs do not repeat and the choosers
            have too many partners to leave out at every choice.
        gains: By rung, the log-likelihood per choice over the linear model's, in nats, on the last 20% of
            the edges, with both fitted to the first 80%. Empty if either part has too few choices.
        age_matters: Whether `age` foresees those edges clearly better than `free`.
        exponent_with_age: The exponent among nodes of one age. Known only where age matters.
        lean: How far choices follow degree, before and after recency or age is counted.
        attachment: See `attachment_curve`; of the rung `free`.
        attachment_with_recency: The same, of the rung `recency`.
        since_own: See `recency_curve`; by the steps or moments since a node's last edge on this side.
        since_other: The same, on the other side. Only a directed network has one.
    """

    choices: int
    too_few: TooFew | None
    delta: Estimate
    gains: dict[str, Interval] = field(default_factory=dict)
    exponent: Exponent = field(default_factory=Exponent)
    lean: DegreeSlope = field(default_factory=DegreeSlope)
    attachment: pd.DataFrame = field(default_factory=pd.DataFrame)
    attachment_with_recency: pd.DataFrame = field(default_factory=pd.DataFrame)
    since_own: pd.DataFrame = field(default_factory=pd.DataFrame)
    since_other: pd.DataFrame = field(default_factory=pd.DataFrame)
    age_matters: bool = False
    exponent_with_age: Exponent = field(default_factory=Exponent)
    scored: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Ladder:
    """The fitted rungs. `ladder["in"]` has one side's results.

    Attributes:
        models: By name, simplest first. `arrivals` is missing where `paper` itself replays them.
        start: The network before the period, from which every simulation begins.
        degrees: The network's own, at the end of the period.
        parameters: Those of the rung `paper`, in a directed network. None if the period is too coarse to tell them.
        clock: What recency is counted in.
    """

    models: dict[str, Model]
    sides: dict[Side, SideFit]
    start: Start
    degrees: Tables
    parameters: Parameters | None
    clock: Literal["steps", "moments"]

    def __getitem__(self, side: Side) -> SideFit:
        return self.sides[side]

    def __repr__(self) -> str:
        return f"Ladder({', '.join(self.models)})"

    def simulate(self, model: str, seed: int | None = None) -> Network:
        """A synthetic network from a fitted rung, as large as the observed one at the end of the period.

        Raises:
            InputError: If no rung of that name was fitted.
        """
        if model not in self.models:
            raise InputError(f'model must be one of {", ".join(self.models)}, but is "{model}".')
        return self.start.network(self.models[model].simulate(self.start, generator(seed, STREAM)))


def fit_ladder(network: Network, period: Period | None = None, progress: Progress | None = None) -> Ladder:
    """Fit each rung to the period, by default the whole history, and once more to its first 80% for the gain.

    Raises:
        InputError: If the order of the edges is unknown, or neither side has enough choices to compare.
    """
    ground = _ground(network, period)
    network, period = ground.network, ground.period
    if progress is not None:
        progress(0, 0)
    degrees = degree_tables(network, period.stop)
    if all(_too_few(ground, side, degrees[side]) for side in network.sides):
        raise InputError(
            f"Comparing models needs at least {FEWEST_CHOICES} edges that go to, or come from, a node that "
            f"was already there, and at least {FEWEST_NODES} such nodes. This {_scope(network, period)} has fewer."
        )
    rungs = [rung.of_kind(network.kind) for rung in RUNGS.values() if ground.by_steps or rung.name != "arrivals"]
    others = {rung.name: rung.model.fit(network, ground.training, rung.variant) for rung in rungs if rung.model}

    def fit_side(side: Side) -> tuple[SideFit, Climb]:
        # Progress is told from the caller's thread alone, which takes the first side.
        climb = Climb(ground, side, [r for r in rungs if r.binned], progress if side == network.sides[0] else None)
        return _side_fit(climb, rungs, others, _too_few(ground, side, degrees[side])), climb

    edges = period.stop if period.stop <= _ONE_SIDE_AT_A_TIME else 0
    fitted, linear = both(lambda: for_each_side(fit_side, network.sides, edges), lambda: ground.linear, edges)

    if period.stop > _WORTH_RELEASING:  # or the simulations' threads would take theirs on top of it
        release_freed_memory()

    def model_of(rung: Rung) -> Model:
        if rung.binned:
            return BinnedModel({side: climb.weights[rung.name] for side, (_, climb) in fitted.items()}, ground.tick)
        return rung.model.fit(network, period, rung.variant) if rung.model else replace(linear, replays=rung.replays)

    return Ladder(
        {rung.name: model_of(rung) for rung in rungs},
        {side: result for side, (result, _) in fitted.items()},
        ground.start,
        degrees,
        linear.parameters if network.kind == "directed" and linear.estimates["beta"].known else None,
        "steps" if network.moments is None else "moments",
    )


def fit_lean(network: Network, period: Period | None = None) -> DegreeSlope | None:
    """The first side's `SideFit.lean`, from only the fits that it needs. None where the ladder has none."""
    try:
        ground = _ground(network, period)
    except InputError:
        return None
    side = network.sides[0]
    if _too_few(ground, side, degree_tables(ground.network, ground.period.stop)[side]):
        return None
    return _lean(Climb(ground, side, [RUNGS[name].of_kind(network.kind) for name in ("free", "age", "recency")]))


def _ground(network: Network, period: Period | None) -> Ground:
    network.require_history("Comparing models")
    period = period or whole(network)
    if (edges := period.stop - period.start) < FEWEST_EDGES:
        scope = _scope(network, period)
        raise InputError(f"Comparing models needs at least {FEWEST_EDGES} edges, but this {scope} has {edges}.")
    return Ground(network.in_moment_order, period)


def _scope(network: Network, period: Period) -> str:
    return "network" if period == whole(network) else "period"


def _too_few(ground: Ground, side: Side, table: DegreeTable) -> TooFew | None:
    if history_of(ground.network).choices(side, *ground.period) < FEWEST_CHOICES:
        return "few-choices"
    return "few-nodes" if table.largest(FEWEST_NODES) == 0 else None


def _lean(climb: Climb) -> DegreeSlope:
    if not climb.fits:
        return DegreeSlope()
    return degree_slope(climb.fits["free"], climb.fits["recency"], climb.fits["age"], climb.ground.period)


def _side_fit(climb: Climb, rungs: list[Rung], others: dict[str, Model], too_few: TooFew | None) -> SideFit:
    ground, side = climb.ground, climb.side
    network, period, delta = ground.network, ground.period, ground.linear.estimates[delta_name(side)]
    choices = history_of(network).choices(side, *period)
    if too_few or not climb.fits:
        return SideFit(choices, too_few or "few-choices", delta)
    gains, age_matters, recency = {}, False, climb.fits["recency"]
    if climb.tested:
        gains = {rung.name: climb.gain(rung.name, others.get(rung.name)) for rung in rungs}
        age_matters = is_clear_gain(climb.difference("age", "free"))
    return SideFit(
        choices,
        None,
        delta,
        gains,
        # Where δ may be infinite, degree may play no part, and then every θ fits alike.
        climb.baseline.exponent() if math.isfinite(delta.high) else Exponent(),
        _lean(climb),
        attachment_curve(climb.fits["free"], period),
        attachment_curve(recency, period),
        recency_curve(recency, "own", period),
        recency_curve(recency, "other", period) if network.kind == "directed" else pd.DataFrame(),
        age_matters,
        climb.baseline.exponent_with_age() if age_matters else Exponent(),
        climb.scored,
    )


def is_clear_gain(gain: Interval) -> bool:
    """Whether a gain is clearly positive, and large enough to matter."""
    return gain.low > 0 and gain.value > SMALL_GAIN
