"""One visitor's data and choices. The widgets and the address bar only mirror them."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import IO, Any, Concatenate, ParamSpec, TypeVar

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import DEFAULTS, Configuration
from pa_engine.analysis.datasets import Dataset, public_titles
from pa_engine.analysis.links import nonsense_note
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard.hosting import host
from pa_engine.errors import InputError
from pa_engine.io.files import read
from pa_engine.io.limits import MB
from pa_engine.io.options import ReadOptions
from pa_engine.io.reading import NeedsChoice
from pa_engine.network.pseudonyms import names_behind, pseudonyms_of
from pa_engine.runtime.cache import Cache, size_of
from pa_engine.runtime.workers import Progress, TaskProgress

OWN = "own"
"""Stands for the visitor's own network, where a public one's name would stand."""

# These make sense only for the network that they were chosen for.
_OF_ONE_NETWORK = ("keep", "drop", "since", "until", "window", "network", "story")
# These change which window a number stands for.
_RENUMBERING = {"window", "network", "since", "until", "first_contacts", "no_loops"}
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def public_source(name: str, progress: TaskProgress | None = None) -> Dataset:
    """An example or catalogue network, loaded once for everyone."""
    return Workspace(cache=host().cache, progress=progress).result(_load_public, name, task="Downloading")


def _load_public(name: str, progress: Progress | None) -> Dataset:
    return Dataset.named(name, progress, host().limits)


def _alone(
    method: Callable[Concatenate["Visit", _Arguments], _Result],
) -> Callable[Concatenate["Visit", _Arguments], _Result]:
    """A click starts a new run while the old one may still be going, so changes to a visit take turns."""

    @wraps(method)
    def in_turn(visit: "Visit", /, *args: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        with visit._turn:
            return method(visit, *args, **options)

    return in_turn


@dataclass(eq=False)
class Visit:
    """Requests are noted by callbacks and carried out by `settle`. One that fails changes nothing on show.

    Attributes:
        source: The network on show.
        own: The visitor's own network, if one was read or simulated.
        file: The file last brought, whether or not it could be read.
        attempt: The options with which it was last read.
        problem: Why the last request failed.
        notes: Things to say once.
        arrived_with: The query of the visitor's link.
    """

    choices: Configuration
    source: Dataset | None = None
    own: Dataset | None = None
    file: IO[bytes] | Path | None = None
    attempt: ReadOptions = field(default_factory=ReadOptions)
    problem: InputError | None = None
    notes: list[str] = field(default_factory=list)
    arrived_with: Mapping[str, Sequence[str]] = field(default_factory=dict)
    _load: Callable[[TaskProgress], Dataset] | None = None
    _keep_choices: bool = False
    _good_choices: Configuration = DEFAULTS
    _own_cache: Cache = field(default_factory=Cache)
    _asked: bool = False
    _own_file: tuple[IO[bytes] | Path | None, ReadOptions] = (None, DEFAULTS.reading)
    _own_choices: dict[str, Any] = field(default_factory=dict)
    _withdrawn: tuple[Dataset, Configuration] | None = None
    _turn: Any = field(default_factory=threading.RLock)

    @classmethod
    def arriving(cls, query: Mapping[str, Sequence[str]]) -> "Visit":
        """A new visitor, with the network and the choices of their link."""
        linked, nonsense = Configuration.from_link(query)
        visit, opening = cls(host().choices.changed(**linked.differences()), arrived_with=query), host().opening
        if "data" in query and query["data"][-1] in public_titles():
            opening = query["data"][-1]
        elif "data" in query:
            nonsense.append("data")
        if isinstance(opening, Path):
            visit.bring(opening, visit.choices.reading)
        else:
            visit.open(opening or next(iter(public_titles())))
        visit._keep_choices = True
        if nonsense:
            visit.notes.append(nonsense_note(nonsense))
        return visit

    @_alone
    def open(self, name: str) -> None:
        """Ask for a public network, or with `OWN` for the visitor's own."""
        if name == OWN and (own := self.own) is not None:
            self._load, (self.file, self.attempt) = lambda _: own, self._own_file
        elif name in public_titles():
            self._withdrawn = None
            self._load = lambda report: public_source(name, report)

    @_alone
    def open_simulation(self, source: Dataset) -> None:
        """Ask for a network that was simulated for this visitor."""
        self._load = lambda _: source

    @_alone
    def bring(self, file: IO[bytes] | Path, options: ReadOptions | None = None) -> None:
        """Ask for a file to be read."""
        self.file, self.attempt = file, options or ReadOptions()

        def load(report: TaskProgress) -> Dataset:
            report("Reading the file", 0, 0)
            with host().reading:
                return Dataset.of_file(read(file, limits=host().limits, **vars(self.attempt)))

        self._load = load

    @_alone
    def read_again(self, /, **options: Any) -> None:
        """Ask for the last file to be read with some options changed."""
        try:
            if self.file is not None:
                self.bring(self.file, Configuration(self.attempt).changed(**options).reading)
                self._keep_choices = self.file is self._own_file[0] and self.source is self.own
        except InputError as error:
            self.problem = error

    @_alone
    def forget_file(self) -> None:
        """Let go of the upload and of all that was computed from it.

        The uploader also reports a removal when it is about to replace its file. So the network is held until the
        visitor's next choice, and comes back if that is a file that cannot be read.
        """
        self.file = self.problem = None
        if self.own is not None and self.own.kind == "file":
            if self.source is self.own:
                self.open(next(iter(public_titles())))
                self._withdrawn = (self.own, self.choices)
            self.own, self._own_cache, self._own_file = None, Cache(), (None, DEFAULTS.reading)
            self._own_choices = {}

    @_alone
    def choose(self, /, **values: Any) -> None:
        """Change some choices."""
        self._withdrawn = None
        if _RENUMBERING & values.keys():
            values.setdefault("story", None)
        if "hide_names" in values and self.source is not None:
            # Hand-picked accounts are held by the names on show, so no link or file has a hidden one.
            rename = pseudonyms_of if values["hide_names"] else names_behind
            values |= {name: rename(self.source.network, self.choices[name]) for name in ("keep", "drop")}
            if self.own is not None:
                self._own_choices |= {
                    n: rename(self.own.network, self._own_choices.get(n, ())) for n in ("keep", "drop")
                }
        try:
            self.choices = self.choices.changed(**values)
        except InputError as error:
            self.notes.append(str(error))

    @_alone
    def adopt(self, choices: Configuration) -> None:
        """Take all the choices of a settings file, and read the last file again if they say how."""
        self.choices = choices
        on_file = self.problem is not None or (self.source is not None and self.source.kind == "file")
        if self.file is not None and on_file and choices.reading != self.attempt:
            self.bring(self.file, choices.reading)
        self._keep_choices = self._load is not None

    @_alone
    def settle(self, workspace: Workspace, report: TaskProgress) -> tuple[Dataset, Analysis]:
        """Carry out the requests. Returns the network on show and its analysis, which computes in `workspace`."""
        if self._load is not None:
            try:
                self._show(self._load(report))
            except InputError as error:
                if self._withdrawn is not None:
                    self._keep_choices, (previous, self.choices) = True, self._withdrawn
                    self._show(previous)
                    self._own_file = (None, self.choices.reading)
                # Its traceback would keep the reader's buffers alive.
                self.problem, self._asked = error.with_traceback(None), isinstance(error, NeedsChoice)
            self._load, self._keep_choices = None, False
        source = self.source = self.source or public_source(next(iter(public_titles())))
        workspace.cache = host().cache if source.public else self._own_cache
        try:
            analysis = _analysis(source, self.choices, workspace)
        except InputError as error:
            self.notes.append(f"{error} That setting was not applied.")
            analysis = self._fall_back(source, workspace)
        self._good_choices = self.choices = replace(self.choices, settings=analysis.settings)
        return source, analysis

    def take_question(self) -> bool:
        """True once after a file turned out to need a choice from the visitor."""
        asked, self._asked = self._asked, False
        return asked

    def link(self) -> dict[str, list[str]]:
        """The query that reproduces the view. Nothing of a visitor's own network is in it."""
        query = self.choices.to_link()
        if self.source is None or not self.source.public:
            return {name: value for name, value in query.items() if name not in _OF_ONE_NETWORK}
        is_opening = self.source.name == (host().opening or next(iter(public_titles())))
        return ({} if is_opening and host().opening is None else {"data": [self.source.name]}) | query

    def _show(self, source: Dataset) -> None:
        if self.own is not None and self.source is self.own:
            self._own_choices = {name: self.choices[name] for name in _OF_ONE_NETWORK}
        returning = self._own_choices if source is self.own else {}
        if not source.public and source is not self.own:
            host().admit(source.network)
            self.own, self._own_cache = source, Cache((4 if host().local else 2) * size_of(source.network) + 16 * MB)
            self._own_file, self._withdrawn = (self.file, self.attempt), None
        if not self._keep_choices:
            self.choices = self.choices.changed(**{name: DEFAULTS[name] for name in _OF_ONE_NETWORK} | returning)
        reading = self.attempt if source.kind == "file" else ReadOptions()
        self.choices, self._good_choices = replace(self.choices, reading=reading), DEFAULTS
        self.source, self.problem = source, None

    def _fall_back(self, source: Dataset, workspace: Workspace) -> Analysis:
        """Go from the last good settings toward the wanted ones, as far as they work."""
        wanted = self.choices.settings
        self.choices = replace(
            self.choices, settings=replace(self._good_choices.settings, hide_names=wanted.hide_names)
        )
        for name, value in vars(wanted).items():
            try:
                candidate = self.choices.changed(**{name: value})
                _analysis(source, candidate, workspace)
                self.choices = candidate
            except InputError:
                continue
        return _analysis(source, self.choices, workspace)


def _analysis(source: Dataset, choices: Configuration, workspace: Workspace) -> Analysis:
    host().check(choices, source.network)
    return Analysis.of(source.network, choices.settings, workspace)
