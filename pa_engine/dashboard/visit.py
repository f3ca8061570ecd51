"""All that one visitor has opened and chosen, as one frozen value. `transitions.after` gives the next one."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import DEFAULTS, Configuration
from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.workspace import Workspace
from pa_engine.errors import InputError
from pa_engine.io.messages import ReadError
from pa_engine.io.options import ReadOptions
from pa_engine.network.pseudonyms import pseudonyms_of
from pa_engine.runtime.cache import Cache

OF_ONE_NETWORK = ("keep", "drop", "since", "until", "window", "network", "story", "split", "side", "horizon", "node")
"""The choices that make sense only for the network that they were made for."""

VIEW, PICKER, UPLOAD, SETTINGS_FILE = "view", "picker", "upload", "settings-file"
"""Where a message can stand, other than beside the control of a choice. `VIEW` is the top of the page."""

Values = Mapping[str, Any]
"""Some choices, by name."""


@dataclass(frozen=True, eq=False)
class Upload:
    """A file that a browser sent."""

    name: str
    content: bytes = field(repr=False)

    def open(self) -> IO[bytes]:
        """A stream of its own for each reader."""
        stream = io.BytesIO(self.content)
        stream.name = self.name
        return stream


@dataclass(frozen=True)
class Files:
    """A visitor's edge list, the table of its nodes' dates, and how to read them."""

    edges: Upload | Path
    nodes: Upload | Path | None = None
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True, eq=False)
class Opened:
    """A network on the shelf, with its own choices.

    Attributes:
        key: What a link calls it: a public network's name, a lesson's recipe, or a token that tells nothing.
        choices: They hold nodes by their real names, and never hide names: that is up to the visit.
        cache: Its results.
        files: What it was read from, if it is the visitor's own.
        picks: Each state that its `OF_ONE_NETWORK` choices have had. A link to a file holds only a place in these.
    """

    key: str
    dataset: Dataset
    choices: Configuration
    cache: Cache
    files: Files | None = None
    picks: tuple[Values, ...] = ()

    @property
    def picked(self) -> Values:
        """The choices that are about this network alone."""
        return {name: self.choices[name] for name in OF_ONE_NETWORK}

    def analysis(self, choices: Configuration, workspace: Workspace | None = None) -> Analysis:
        """Its analysis under these choices. Raises `InputError` if they do not suit it."""
        workspace = workspace or Workspace()
        workspace.cache = self.cache
        return Analysis.of(self.dataset.network, choices.settings, workspace)


@dataclass(frozen=True, eq=False)
class Request:
    """A network that was asked for and is not open yet. A key that is on the shelf already is read again.

    Attributes:
        control: What asked for it, and so where a refusal stands.
        choices: To make once it is open.
    """

    key: str
    control: str
    files: Files | None = None
    choices: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Unread:
    """A file that could not be read. It stays, so that the visitor can say how to read it."""

    request: Request
    files: Files
    error: InputError

    @property
    def has_rows(self) -> bool:
        """Whether it holds anything that other options could make a network of, as a picture does not."""
        return isinstance(self.error, ReadError) and bool(self.error.reading.columns or self.error.reading.members)


@dataclass(frozen=True)
class Message:
    """What to say beside a control, until the visitor's next step."""

    control: str
    text: str
    refusal: bool = True


@dataclass(frozen=True)
class Visit:
    """One visitor's state. The widgets and the address bar only mirror it.

    Attributes:
        shelf: The networks that they have opened, in that order.
        shown: The key of the one that they asked to see. No other stands in for it if it is not on the shelf.
        hidden: Whether names are hidden, in every network.
        start: The choices that a network has when it is first opened.
        waiting: Choices that came before their file, for the next upload.
        request: The network to show as soon as it has come.
        aside: Those that are only to go on the shelf, such as a file that was being read when they moved on.
    """

    shelf: tuple[Opened, ...] = ()
    shown: str = ""
    hidden: bool = False
    start: Configuration = DEFAULTS
    waiting: Values = field(default_factory=dict)
    request: Request | None = None
    aside: tuple[Request, ...] = ()
    unread: Unread | None = None
    messages: tuple[Message, ...] = ()

    @property
    def opened(self) -> Opened | None:
        """The network on show."""
        return self.find(self.shown)

    @property
    def coming_files(self) -> tuple[Request, ...]:
        """The requests for files that are yet to be read, the latest last."""
        return tuple(request for request in (*self.aside, self.request) if request and request.files)

    def find(self, key: str) -> Opened | None:
        """The network on the shelf that has this key."""
        return next((opened for opened in self.shelf if opened.key == key), None)

    def dataset_of(self, opened: Opened) -> Dataset:
        """A network as the pages present it: under a title that no other has, and that tells no hidden name."""
        if opened.files is None:
            return opened.dataset
        own = [other for other in self.shelf if other.files is not None]
        datasets = [other.dataset.unnamed() if self.hidden else other.dataset for other in own]
        place = own.index(opened)
        namesakes = sum(earlier.title == datasets[place].title for earlier in datasets[:place])
        title = f"{datasets[place].title} ({namesakes + 1})"
        return replace(datasets[place], title=title) if namesakes else datasets[place]

    def choices_of(self, opened: Opened) -> Configuration:
        """A network's choices as pages, links and files present them: with pseudonyms while names are hidden."""
        if not self.hidden:
            return opened.choices
        names = {name: pseudonyms_of(opened.dataset.network, opened.choices[name]) for name in ("keep", "drop")}
        node = opened.choices["node"] and pseudonyms_of(opened.dataset.network, (opened.choices["node"],))[0]
        return opened.choices.changed(hide_names=True, node=node, **names)

    def with_network(self, opened: Opened) -> Visit:
        """This visit with a network put on the shelf, in the place of any that has its key."""
        if opened.picked not in opened.picks:
            opened = replace(opened, picks=(*opened.picks, opened.picked))
        shelf = {other.key: other for other in (*self.shelf, opened)}
        return replace(self, shelf=tuple(shelf.values()))

    def saying(self, control: str, *texts: str, refusal: bool = True) -> Visit:
        """This visit with more messages beside a control."""
        return replace(self, messages=(*self.messages, *(Message(control, text, refusal) for text in texts)))
