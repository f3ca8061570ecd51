"""Every setting of an analysis, with its default and its range. This module imports nothing heavy."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from numbers import Integral
from typing import Literal, get_args

from pa_engine.errors import InputError

Detector = Literal["runs", "fan-out"]
Extent = Literal["accounts", "bursts"]
Horizon = int | str | timedelta
Moment = str | float | date | datetime
KindName = Literal["directed", "citation", "undirected", "two-mode"]
Overlay = Literal["binned", "raw", "tail"]
PartName = Literal["full", "reduced"]


@dataclass(frozen=True)
class Range:
    """A whole-number setting."""

    name: str
    default: int
    low: int
    high: int
    help: str

    def check(self, value: object) -> int:
        """Return `value` if it is in range, and raise `InputError` if not."""
        if not isinstance(value, Integral) or not self.low <= int(value) <= self.high:
            given = f'the text "{value}"' if isinstance(value, str) else value
            raise InputError(f"{self.name} must be a whole number from {self.low:,} to {self.high:,}, but is {given}.")
        return int(value)


MAX_EDGES = 2**30 - 1  # node numbers are int32, and an edge can bring two nodes
_MAX_INT = 2**31 - 3  # a threshold or window may exceed the network, but kernels take it as an int32

THRESHOLD = Range("threshold", 40, 2, _MAX_INT, "An account that sends this many messages in a row is a broadcaster.")
WINDOW = Range("window", 10_000, 10, _MAX_INT, "How many edges each estimate over time rests on.")
RUNS = Range("runs", 199, 0, 100_000, "How many networks to simulate from each fitted model.")
LADDER_RUNS = replace(RUNS, default=20, help="How many networks to simulate from each model of the ladder.")
SEED = Range("seed", 0, 0, 2**63 - 1, "The same seed gives the same simulations.")
EDGES = Range("edges", 10_000, 1, MAX_EDGES, "How many edges to simulate.")
LONGEST_HORIZON = 40  # in characters
EDGES_PER_SPAN = 10
SPAN = Range(
    "span",
    60,
    1,
    10**6,
    f"The fan-out detector's short time: minutes where there are dates, else units of {EDGES_PER_SPAN} edges.",
)

WINDOW_SIZES = (100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000)
_FEWEST_WINDOWS = 15


def default_window(edges: int) -> int:
    """The largest usual size, up to `WINDOW.default`, that gives `_FEWEST_WINDOWS` windows; else the smallest."""
    fitting = [size for size in WINDOW_SIZES if size <= min(WINDOW.default, edges // _FEWEST_WINDOWS)]
    return max(fitting, default=WINDOW_SIZES[0])


def ladder_runs(envelope_runs: int) -> int:
    """How many networks to simulate for each rung: no more than for an envelope, and few, as the rungs are many."""
    return min(envelope_runs, LADDER_RUNS.default)


@dataclass(frozen=True, kw_only=True)
class BroadcastRule:
    """Who counts as a broadcaster, and what is removed. The defaults are the paper's rule.

    Attributes:
        threshold: The fewest edges that make a burst.
        detector: `runs` counts consecutive edges of one sender. `fan-out` counts the distinct recipients
            of one sender within `span`, whatever other traffic comes between.
        span: Minutes where there are dates, and otherwise units of `EDGES_PER_SPAN` edges.
        remove: `accounts` drops all that a broadcaster sent; `bursts` only the edges in its bursts.
        keep: Names of accounts whose edges stay, flagged or not.
        drop: Names of accounts whose edges all go, flagged or not.
    """

    threshold: int = THRESHOLD.default
    detector: Detector = "runs"
    span: int = SPAN.default
    remove: Extent = "accounts"
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for setting in (THRESHOLD, SPAN):
            object.__setattr__(self, setting.name, setting.check(getattr(self, setting.name)))
        for name, choices in (("detector", get_args(Detector)), ("remove", get_args(Extent))):
            if getattr(self, name) not in choices:
                raise InputError(f'{name} must be {" or ".join(choices)}, but is "{getattr(self, name)}".')
        for name in ("keep", "drop"):
            accounts = getattr(self, name)
            accounts = [accounts] if isinstance(accounts, str | Integral) else accounts
            object.__setattr__(self, name, tuple(sorted({str(account) for account in accounts})))
        if both := sorted(set(self.keep) & set(self.drop)):
            raise InputError(f'Account "{both[0]}" cannot be both kept and dropped.')


@dataclass(frozen=True, kw_only=True)
class Settings(BroadcastRule):
    """Everything that `analyze` can be told.

    Attributes:
        window: Edges in a window. None chooses by the network's size.
        runs: Networks to simulate for each envelope. With 0 nothing is simulated.
        seed: The seed of the simulations.
        since: With `until`, the period to score. Earlier edges still count toward the degrees.
        first_contacts: Keep only the first edge from each sender to each recipient.
        no_loops: Drop edges from a node to itself.
        hide_names: Call the nodes node-1, node-2, … in every result, by first appearance.
    """

    window: int | None = None
    runs: int = RUNS.default
    seed: int = SEED.default
    since: Moment | None = None
    until: Moment | None = None
    first_contacts: bool = False
    no_loops: bool = False
    hide_names: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        for setting in (RUNS, SEED) if self.window is None else (RUNS, SEED, WINDOW):
            object.__setattr__(self, setting.name, setting.check(getattr(self, setting.name)))

    @property
    def rule(self) -> BroadcastRule:
        """The settings that decide the reduced network."""
        return BroadcastRule(**{name: getattr(self, name) for name in BroadcastRule.__dataclass_fields__})
