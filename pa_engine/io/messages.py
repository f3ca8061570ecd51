"""What a reader says when it fails or asks, and how an interface puts that in its own words.

Messages, notes and labels are plain strings. Text from the file always stands in `words.quoted`, and options are
always keywords in backticks, as in `order="file"`. That is all that `reword` needs.
"""

import json
import re
import shlex
from ast import literal_eval
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pa_engine.errors import InputError

if TYPE_CHECKING:
    from pa_engine.io.reading import Reading

_KEYWORD = r'(\w+)(?:=("(?:[^"\\]|\\.)*"|\d+|True|False))?'
_MARKED = re.compile(rf'"([^"]*)"|`((?:{_KEYWORD}(?:, )?)+)`')
_OFF_FLAGS = {"header": "--no-header", "day_first": "--month-first"}
_ANSWERS_SHOWN = 6


class Answer(NamedTuple):
    """One way to settle a question: what it means, and the options to add to those already given."""

    label: str
    options: dict[str, Any]


class ReadError(InputError):
    """A read failed. `reading` has what was known by then: the first rows, the columns, the members or sheets."""

    reading: Reading


class NeedsChoice(ReadError):
    """The file can be read once the user picks one of the `answers` to a `question`.

    The likeliest comes first if they are `ranked`. Otherwise nothing in the file favours it. `option` is the first
    option that the first answer sets, and `candidates` are the values offered for it.
    """

    def __init__(self, question: str, answers: Sequence[Answer] = (), *, ranked: bool = True) -> None:
        question += "" if ranked else " Only you can tell which answer is right."
        advice = (f"\n  {answer.label}: {keywords(answer.options)}" for answer in answers[:_ANSWERS_SHOWN])
        more = f"\n  … and {len(answers) - _ANSWERS_SHOWN:,} more" * (len(answers) > _ANSWERS_SHOWN)
        super().__init__(question + "".join(advice) + more)
        self.question, self.answers, self.ranked = question, tuple(answers), ranked
        self.option = next((option for answer in answers for option in answer.options), "")
        self.candidates = tuple(dict.fromkeys(a.options[self.option] for a in answers if self.option in a.options))


def keywords(options: dict[str, Any]) -> str:
    """Options as a message names them."""
    values = (json.dumps(v, ensure_ascii=False) if isinstance(v, str) else v for v in options.values())
    return f"`{', '.join(f'{name}={value}' for name, value in zip(options, values, strict=True))}`"


def reword(
    text: str,
    option: Callable[[str, Any], str],
    quote: Callable[[str], str] = '"{}"'.format,
    name: tuple[str, str] = ("", ""),
) -> str:
    """`text` with each option as `option(name, value or None)` and each piece of the file as `quote(piece)`.

    `name` is the file's name, with which an error starts, and what to show for it.
    """

    def replaced(found: re.Match[str]) -> str:
        if found[2] is None:
            return quote(found[1])
        return " ".join(option(key, literal_eval(value or "None")) for key, value in re.findall(_KEYWORD, found[2]))

    return name[1] * text.startswith(name[0]) + _MARKED.sub(replaced, text.removeprefix(name[0]))


def as_flags(text: str, file_name: str = "") -> str:
    """`text` for the command line."""

    def flag(name: str, value: Any) -> str:
        flag = _OFF_FLAGS[name] if value is False and name in _OFF_FLAGS else f"--{name.replace('_', '-')}"
        return flag if value is None or isinstance(value, bool) else f"{flag} {shlex.quote(str(value))}"

    return reword(text, flag, name=(file_name, file_name))
