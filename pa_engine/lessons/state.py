"""One learner's progress through the lessons, and its link."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pa_engine.analysis.links import Query, link_text, nonsense_note, read_link
from pa_engine.errors import InputError
from pa_engine.lessons.codes import read_class_code
from pa_engine.lessons.course import LESSON, LESSONS, Lesson
from pa_engine.lessons.dials import SHARES, Dial, rebalanced
from pa_engine.lessons.mystery import read_student

CLASS, STUDENT = "l_class", "l_student"

_DIALS = {dial.name: dial for lesson in LESSONS.values() for dial in (LESSON, lesson.bet, *lesson.dials)}
_READERS = {CLASS: read_class_code, STUDENT: read_student}


@dataclass(eq=False)
class Learner:
    """A learner's dials, read as in `learner[GUESS]`, and what they typed.

    Attributes:
        typed: The text of each field. Only the class code and the student's name go into a link.
        moved: The names of the dials that have left their defaults at some time.
        note: What was wrong with the link, until the page has shown it.
    """

    values: dict[str, Any] = field(default_factory=dict)
    typed: dict[str, Any] = field(default_factory=dict)
    moved: set[str] = field(default_factory=set)
    note: str = ""

    @classmethod
    def from_link(cls, query: Query) -> "Learner":
        """The learner of a link. A value that makes no sense gives way to the default, with a note."""
        learner = cls()

        def take(name: str, texts: Sequence[str]) -> None:
            if name in _DIALS:
                learner.values[name] = _DIALS[name].parse(texts[-1])
            elif name in _READERS:
                learner.typed[name] = _READERS[name](texts[-1])

        nonsense = read_link(query, take)
        if sum(learner[dial] for dial in SHARES) != 100:
            nonsense += [dial.name for dial in SHARES if learner.values.pop(dial.name, None) is not None]
        learner.moved = {name for name, value in learner.values.items() if value != _DIALS[name].default}
        learner.note = nonsense_note(nonsense) if nonsense else ""
        return learner

    def __getitem__(self, dial: Dial) -> Any:
        return self.values.get(dial.name, dial.default)

    @property
    def lesson(self) -> Lesson:
        """The lesson on show."""
        return LESSONS[self[LESSON]]

    def move(self, dial: Dial, value: object) -> None:
        """Set a dial, unless it has no such value. The three probabilities go on summing to 1."""
        if value not in dial.values:
            return
        self.values[dial.name] = dial.values[dial.values.index(value)]
        self.moved.add(dial.name)
        if dial in SHARES:
            self.values |= rebalanced({share.name: self[share] for share in SHARES}, dial.name)

    def commit(self, answer: int) -> None:
        """Answer the lesson's question. The first answer stands."""
        if self[self.lesson.bet] is None:
            self.move(self.lesson.bet, answer)

    def link(self) -> dict[str, str]:
        """The query that reproduces the lesson on show."""
        dials = (LESSON, self.lesson.bet, *self.lesson.dials)
        query = {dial.name: link_text(self[dial]) for dial in dials if self[dial] != dial.default}
        for name, read in _READERS.items() if self.lesson.name == "mystery" else ():
            with suppress(InputError):
                query[name] = read(self.typed.get(name, ""))
        return query
