"""Answer slips: written by a student, pooled and marked by the teacher."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from functools import lru_cache

import numpy as np
import pandas as pd

from pa_engine.errors import InputError
from pa_engine.io.write import table_csv
from pa_engine.lessons import mystery
from pa_engine.lessons.codes import read_class_code
from pa_engine.lessons.mystery import LONGEST_NAME, MOST_STEPS, Truth, identity
from pa_engine.network import Network
from pa_engine.network.pseudonyms import names_behind, pseudonyms_of
from pa_engine.words import named

MOST_SLIPS, MOST_BYTES, MOST_DELTA = 200, 4_096, 100.0

NEAR = 500
"""A change counts as found within this many steps."""


@dataclass(frozen=True)
class Slip:
    """One student's answers. `delta_in`, `low` and `high` are δ_in after the change, and its 95% interval.

    Raises:
        InputError: If an answer is out of range, or the interval does not hold the estimate.
    """

    class_code: str
    student: str
    broadcaster: str
    change_step: int
    delta_in: float
    low: float
    high: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "class_code", read_class_code(self.class_code))
        object.__setattr__(self, "student", mystery.read_student(self.student))
        if len(self.broadcaster) > LONGEST_NAME:
            raise InputError(f"The broadcaster’s name has at most {LONGEST_NAME} characters.")
        if not 0 <= self.change_step <= MOST_STEPS:
            raise InputError(f"The step must be from 0 to {MOST_STEPS:,}.")
        if not 0 <= self.low <= self.delta_in <= self.high <= MOST_DELTA:
            raise InputError(f"δ_in must lie between its interval’s low and high ends, from 0 to {MOST_DELTA:g}.")

    @classmethod
    def of(cls, class_code: str, student: str, network: Network, broadcaster: str, change_step: int) -> Slip:
        """Fit the student's network from their step on, without the account that they name or its pseudonym.

        Raises:
            InputError: If there is no such account, or too few messages are left to bound δ_in.
        """
        broadcaster = "".join(broadcaster.split()).strip('"“”').lower()
        broadcaster = f"user{broadcaster}" if broadcaster.isdigit() else broadcaster
        name = next(iter(names_behind(network, (broadcaster,))), broadcaster)
        if network.labels is None or len(nodes := np.flatnonzero(network.labels == name)) == 0:
            raise InputError(f"Your network has no account {named(broadcaster)}. Check its spelling.")
        kept = network.sources != nodes[0]
        found = mystery.delta_from(network.select(kept), int(kept[: max(change_step, 0)].sum()))
        if not found["high"] <= MOST_DELTA:
            raise InputError(f"The messages from step {change_step:,} on are too few to bound δ_in. Check the step.")
        return cls(class_code, student, broadcaster, change_step, **{key: round(found[key], 4) for key in found})

    def describe(self) -> str:
        """What follows from the student's two answers."""
        return (
            f"Without {named(self.broadcaster)}, from step {self.change_step:,} on, you estimate δ_in at "
            f"{self.delta_in:.3f}. Your 95% interval is {self.low:.3f} to {self.high:.3f}."
        )

    def to_csv(self) -> bytes:
        """The file that the student hands in."""
        return table_csv(pd.DataFrame([asdict(self)]))

    @classmethod
    def from_csv(cls, content: bytes) -> Slip:
        """Read a slip, also one that a spreadsheet saved again. Raises `InputError` for any other file."""
        if len(content) > MOST_BYTES:
            raise InputError("It is too large to be an answer slip.")
        text, columns = content.decode("utf-8-sig", "replace"), [column.name for column in fields(cls)]
        try:
            separator = ";" if ";" in text.partition("\n")[0] else ","
            (row,) = csv.DictReader(io.StringIO(text, newline=""), delimiter=separator, restval="")
            code, student, broadcaster, step, *deltas = (row[column].removeprefix("'") for column in columns)
            numbers = [float(number.replace(",", ".")) for number in deltas]
            change_step = int(step)
        except csv.Error, KeyError, ValueError:
            raise InputError("It is not an answer slip.") from None
        return cls(code, student, broadcaster, change_step, *numbers)

    def marks(self, truth: Truth) -> dict[str, bool]:
        """Whether the interval holds the truth, and the change and the broadcaster were found."""
        name = broadcaster_name(self.class_code, self.student, hidden=self.broadcaster.startswith("node"))
        return {
            "holds_truth": self.low <= truth.after.delta_in <= self.high,
            "found_change": abs(self.change_step - truth.change_step) <= NEAR,
            "found_broadcaster": self.broadcaster == name,
        }

    def feedback(self, truth: Truth) -> str:
        """The marks, in words."""
        marks, off = self.marks(truth), abs(self.change_step - truth.change_step)
        return (
            f"You {'found' if marks['found_broadcaster'] else 'missed'} the broadcaster. "
            f"You {'found' if marks['found_change'] else 'missed'} the change: your step is off by {off:,}. "
            f"Your interval {'holds' if marks['holds_truth'] else 'misses'} the true δ_in."
        )


def pool(
    files: Sequence[tuple[str, bytes]], class_code: str, earlier: Sequence[Slip] = ()
) -> tuple[list[Slip], list[str]]:
    """The class's slips, one a student, once these named files join the `earlier` ones, and a line on each surprise."""
    if len(files) > MOST_SLIPS:
        return list(earlier), [f"At most {MOST_SLIPS} slips can be pooled, but there are {len(files):,}."]
    slips = {identity(slip.student): slip for slip in earlier}
    problems = []
    for name, content in files:
        try:
            slip = Slip.from_csv(content)
            if slip.class_code != class_code:
                raise InputError(f"It is from the class {slip.class_code}.")
            if len(slips) == MOST_SLIPS and identity(slip.student) not in slips:
                raise InputError(f"At most {MOST_SLIPS} slips can be pooled.")
        except InputError as error:
            problems.append(f"{named(name)} is left out. {error}")
            continue
        if identity(slip.student) in slips:
            problems.append(f"{named(slip.student)} has another slip. The later file, {named(name)}, counts.")
        slips[identity(slip.student)] = slip
    return list(slips.values()), problems


def class_table(slips: Sequence[Slip], truth: Truth | None) -> pd.DataFrame:
    """A row for each slip; with the truth, also its marks."""
    return pd.DataFrame([asdict(slip) | (slip.marks(truth) if truth else {}) for slip in slips])


def marks_table(table: pd.DataFrame) -> pd.DataFrame:
    """A marked `class_table`, as text."""
    rows = [
        {
            "Student": row["student"],
            "Broadcaster": f"{'Found' if row['found_broadcaster'] else 'Missed'}\n{row['broadcaster']}",
            "Change": f"{'Found' if row['found_change'] else 'Missed'}\nstep {row['change_step']:,}",
            "Interval": f"{'Holds' if row['holds_truth'] else 'Misses'}\n{row['low']:.3f} to {row['high']:.3f}",
        }
        for row in table.to_dict("records")
    ]
    return pd.DataFrame(rows)


@lru_cache(4 * MOST_SLIPS)
def broadcaster_name(class_code: str, student: str, *, hidden: bool) -> str:
    """What a student sees their broadcaster called, with the names hidden or not."""
    name = mystery.broadcaster_of(class_code, student)
    return pseudonyms_of(mystery.mystery_network(class_code, student).network, (name,))[0] if hidden else name
