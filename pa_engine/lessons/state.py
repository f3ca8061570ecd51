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
from pa_engine.lessons.recipes import lesson_of, recipe_dials, recipe_key, recipe_texts
from pa_engine.lessons.slips import Slip

CLASS, STUDENT = "l_class", "l_student"

_DIALS = {dial.name: dial for lesson in LESSONS.values() for dial in (LESSON, lesson.bet, *lesson.dials)}
_READERS = {CLASS: read_class_code, STUDENT: read_student}


@dataclass(eq=False)
class Learner:
    """A learner's dials, read as in `learner[GUESS]`, and what they typed.

    Attributes:
        typed: The text of each field. Only the class code and the student's name go into a link.
        done: The lessons whose task has been done.
        pools: A teacher's slips, by class code.
        note: What was wrong with the link, until the page has shown it.
    """

    values: dict[str, Any] = field(default_factory=dict)
    typed: dict[str, Any] = field(default_factory=dict)
    done: set[str] = field(default_factory=set)
    pools: dict[str, list[Slip]] = field(default_factory=dict)
    note: str = ""

    @classmethod
    def from_link(cls, query: Query) -> Learner:
        """The learner of a link: to a lesson, or to a lesson's network on another page."""
        learner, key = cls(), query["data"][-1] if "data" in query else ""
        if (lesson := lesson_of(key)) is not None and not any(name.startswith("l_") for name in query):
            names = [dial.name for dial in recipe_dials(lesson)] or [CLASS, STUDENT]
            query = {LESSON.name: [lesson]} | {
                name: [text] for name, text in zip(names, recipe_texts(key), strict=False)
            }
        learner.follow(query)
        return learner

    def follow(self, query: Query) -> None:
        """Set a lesson as a link has it. A value that makes no sense gives way to the default, with a note.

        The other lessons stay as they are, and so does a prediction that was made.
        """
        linked = Learner()

        def take(name: str, texts: Sequence[str]) -> None:
            if name in _DIALS:
                linked.values[name] = _DIALS[name].parse(texts[-1])
            elif name in _READERS:
                linked.typed[name] = _READERS[name](texts[-1])

        nonsense = read_link(query, take)
        if sum(linked[dial] for dial in SHARES) != 100:
            nonsense += [dial.name for dial in SHARES if linked.values.pop(dial.name, None) is not None]
        reset = {dial.name for dial in (LESSON, *linked.lesson.dials)}
        self.values = linked.values | {name: value for name, value in self.values.items() if name not in reset}
        self.typed |= linked.typed
        self.note = nonsense_note(nonsense) if nonsense else ""
        self._note_progress()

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
        if dial in SHARES:
            self.values |= rebalanced({share.name: self[share] for share in SHARES}, dial.name)
        self._note_progress()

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

    def network_key(self) -> str | None:
        """The name of the network that the lesson on show has grown. None for a mystery without a code and a name."""
        values = [self[dial] for dial in recipe_dials(self.lesson.name)]
        with suppress(InputError):
            return recipe_key(
                self.lesson.name, *values or [read(self.typed.get(n, "")) for n, read in _READERS.items()]
            )
        return None

    def _note_progress(self) -> None:
        goals = self.lesson.prediction.goals
        if goals and all(least <= self[dial] <= most for dial, least, most in goals):
            self.done.add(self.lesson.name)
