"""What can happen to a visit."""

from dataclasses import dataclass, field

from pa_engine.analysis.datasets import Dataset
from pa_engine.dashboard.visit import (
    PICKER,
    VIEW,
    Request,
    Upload,
    Values,
)
from pa_engine.errors import InputError
from pa_engine.runtime.cache import Cache

FILE_KEY = "file:"
"""How the key of a visitor's file begins."""


@dataclass(frozen=True)
class Open:
    """Show a network of the shelf, the catalogue, the examples or a lesson, with some choices made."""

    key: str
    control: str = PICKER
    choices: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Bring:
    """Read a new file, and show it under this key."""

    key: str
    file: Upload


@dataclass(frozen=True)
class ReadAgain:
    """Read a file of the shelf, or the unread one, with some options changed. `nodes` is one of them here."""

    key: str
    options: Values
    control: str = VIEW


@dataclass(frozen=True)
class Choose:
    """Change some of a network's choices, all or none. A refusal stands beside the first one's control."""

    key: str
    values: Values


@dataclass(frozen=True)
class Hide:
    """The switch that hides the names. Nothing else shows them again."""

    hidden: bool


@dataclass(frozen=True)
class LoadSettings:
    """Take the choices of a settings file."""

    file: Upload


@dataclass(frozen=True)
class Follow:
    """Go where a link leads: on arrival, or with Back and Forward."""

    request: Request
    hidden: bool = False
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Regrow:
    """A lesson's recipe has changed, so its network on the shelf gives way to the new one."""

    key: str


@dataclass(frozen=True)
class Remove:
    """Take a network off the shelf."""

    key: str


@dataclass(frozen=True)
class Discard:
    """Give up on the unread file, or on reading a file in another way."""


@dataclass(frozen=True)
class Dismiss:
    """Clear the messages, and stop waiting for a download."""


@dataclass(frozen=True)
class Loaded:
    """A request's network has come."""

    request: Request
    dataset: Dataset
    cache: Cache


@dataclass(frozen=True)
class Failed:
    """A request's network cannot be had."""

    request: Request
    error: InputError


Step = Open | Bring | ReadAgain | Choose | Hide | LoadSettings | Follow | Regrow | Remove | Discard | Dismiss
"""What a visitor does."""
Event = Step | Loaded | Failed
