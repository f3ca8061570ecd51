"""Mystery networks: a class code fixes the hidden numbers, and a student's name the luck."""

import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pa_engine.analysis.datasets import Dataset
from pa_engine.checks.change_points import find_change_points
from pa_engine.errors import InputError
from pa_engine.lessons.codes import class_code_of, digest, read_class_code
from pa_engine.lessons.networks import HEADINGS
from pa_engine.models import Parameters
from pa_engine.models.linear.mle import fit
from pa_engine.models.linear.planting import plant_broadcast
from pa_engine.models.linear.simulate_edges import generator, simulate_stretches
from pa_engine.network import Network, Period

LONGEST_NAME = 60
MOST_STEPS = 22_500

_ORDINARY_EDGES = 20_000
_FIRST_NUMBER, _NUMBERS = 10_000, 90_000


@dataclass(frozen=True)
class Truth:
    """What a class's networks have in common.

    Attributes:
        ordinary_change: How many messages come before the change, without the broadcast's.
    """

    before: Parameters
    after: Parameters
    ordinary_change: int
    broadcast_step: int
    broadcast_size: int

    @classmethod
    def of(cls, class_code: str) -> Truth:
        """The hidden numbers of a class. Raises `InputError` if the code is mistyped."""
        # Drawn from the hash itself, so that no library's update can change a class in mid-term.
        draws = iter(np.frombuffer(digest("truth", read_class_code(class_code)), "<u2").tolist())

        def between(low: int, high: int) -> int:
            return int(low + next(draws) % (high - low + 1))

        alpha, gamma, small = between(20, 35) / 100, between(10, 20) / 100, between(30, 60)
        deltas = [small / 100, small * between(35, 50) // 10 / 100][:: 1 if between(0, 1) else -1]
        shared = {"alpha": alpha, "beta": 1 - alpha - gamma, "gamma": gamma, "delta_out": between(10, 30) / 10}
        before, after = (Parameters(**shared, delta_in=delta) for delta in deltas)
        change, away = between(8_000, 12_000), between(2_500, 5_000) * (1 if between(0, 1) else -1)
        return cls(before, after, change, change + away, between(2_000, 2_500))

    @property
    def change_step(self) -> int:
        """The first step after the change, as the pages number it."""
        return self.ordinary_change + self.broadcast_size * (self.broadcast_step < self.ordinary_change)

    def ordinary_traffic(self, seed: int) -> Network:
        """A network of the class, without its broadcast."""
        stretches = [(self.before, self.ordinary_change), (self.after, _ORDINARY_EDGES - self.ordinary_change)]
        return simulate_stretches(stretches, seed)

    def describe(self) -> str:
        """The truth, in a sentence or two."""
        return (
            f"At step {self.change_step:,}, δ_in went from {self.before.delta_in:g} to {self.after.delta_in:g}. "
            f"The broadcast of {self.broadcast_size:,} messages began at step {self.broadcast_step:,}. "
            f"Throughout, α = {self.after.alpha:g}, β = {self.after.beta:g}, γ = {self.after.gamma:g} and "
            f"δ_out\u00a0=\u00a0{self.after.delta_out:g}."
        )


def reveal(class_code: str, teacher_code: str) -> Truth:
    """The truth, for the holder of the teacher's code. Raises `InputError` for any other code."""
    if class_code_of(teacher_code) != read_class_code(class_code):
        raise InputError("This teacher’s code belongs to another class.")
    return Truth.of(class_code)


def read_student(typed: str) -> str:
    """A student's name on one line. Raises `InputError` if it is blank or too long."""
    name = " ".join(typed.split())
    if not identity(name) or len(name) > LONGEST_NAME:
        raise InputError(f"A name needs a letter or a digit, and has at most {LONGEST_NAME} characters.")
    return name


def identity(student: str) -> str:
    """What tells one student from another: the name without its case, spaces and punctuation."""
    letters = unicodedata.normalize("NFKC", student).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter)[0] not in "PZC")


def broadcaster_of(class_code: str, student: str) -> str:
    """The name of the broadcaster in a student's network."""
    return f"user{_FIRST_NUMBER + _number('broadcaster', class_code, student) % _NUMBERS}"


def mystery_network(class_code: str, student: str) -> Dataset:
    """A student's network. Every account has a name drawn at random, and no text tells anything hidden.

    Raises:
        InputError: If the code is mistyped, or the name is blank or too long.
    """
    truth, seed = Truth.of(class_code), _number("network", class_code, student)
    random, step = generator(seed, 4), truth.broadcast_step
    network = plant_broadcast(truth.ordinary_traffic(seed), "", step, truth.broadcast_size, random)
    # Distinct offsets from the broadcaster's number, which alone has the offset 0.
    offsets = 1 + random.choice(_NUMBERS - 1, network.nodes, replace=False)
    offsets[network.sources[step]] = 0
    numbers = _FIRST_NUMBER + (offsets + _number("broadcaster", class_code, student) % _NUMBERS) % _NUMBERS
    named = replace(network, labels=pd.Index([f"user{number}" for number in numbers.tolist()]), headings=HEADINGS)
    task = "Simulated. Find the account that broadcast, and the step at which δ_in changed."
    return Dataset("simulation", "mystery", "Mystery network", task, named)


def simulated_class(truth: Truth, students: int = 40) -> pd.DataFrame:
    """The intervals of a class that finds the broadcaster, and takes the last change that the pages show."""
    rows = []
    for seed in range(1, students + 1):
        network = truth.ordinary_traffic(seed)
        change = max(find_change_points(network)["in"], default=0)
        rows.append({"student": f"Network {seed}"} | delta_from(network, change))
    return pd.DataFrame(rows)


def delta_from(network: Network, first_edge: int) -> dict[str, float]:
    """`delta_in` from an edge on, with the `low` and `high` ends of its 95% interval.

    These networks have no bursts, so it is the model's own interval. The wider one would miss too seldom.
    """
    estimate = fit(network, Period(first_edge, network.edges))["delta_in"]
    return {"delta_in": estimate.value, "low": estimate.model_low, "high": estimate.model_high}


def _number(purpose: str, class_code: str, student: str) -> int:
    return int.from_bytes(digest(purpose, read_class_code(class_code), identity(read_student(student)))[:7])
