"""All that a user has chosen, as one value: for settings files, links and the command line."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Literal, cast, get_type_hints

lazy from pydantic import TypeAdapter

from pa_engine.analysis.links import Query, link_text, read_link
from pa_engine.analysis.vocabulary import nouns_in
from pa_engine.errors import InputError
from pa_engine.io.options import ReadOptions
from pa_engine.settings import LONGEST_HORIZON, Overlay, PartName, Settings
from pa_engine.words import quoted

FORMAT = "pa-engine settings"
VERSION = 2
MAX_FILE_BYTES = 100_000
_STORY = re.compile(r"(?:(full|reduced):)?([0-9]{1,10})(?:-([0-9]{1,10}))?")


@dataclass(frozen=True, kw_only=True)
class View:
    """What is shown. None of it changes a result.

    Attributes:
        network: The network whose charts are shown. None follows the verdict.
        overlay: How degrees are drawn.
        limit_law: Whether the limit law is laid over them.
        story: The stretch that is explained: see `story_place`. None takes the window with the highest δ̂_in.
        checks: Whether the referee's questions are answered.
        model: The rung that the Models page shows close up. None takes the best for the degrees.
        words: What nodes and edges are called: see `WORDS_HELP`. None goes by the network.
        split: The date, time or step at which the history is split, to set its two periods side by side.
        side: The side whose single nodes are shown. None, or one that the network lacks, takes the verdict's.
        horizon: How far the forecast looks: a number of edges, or a time such as "3 months". None takes a tenth.
        node: The name of the node whose degree is followed over time.
    """

    network: PartName | None = None
    overlay: Overlay = "binned"
    limit_law: bool = False
    story: int | str | None = None
    checks: bool = False
    model: str | None = None
    words: str | None = None
    split: str | None = None
    side: Literal["in", "out"] | None = None
    horizon: int | str | None = None
    node: str | None = None

    def __post_init__(self) -> None:
        if self.words is not None:
            nouns_in(self.words)
        if isinstance(self.story, str) and self.story_place[::2] == (None, None):
            object.__setattr__(self, "story", int(self.story))
        if len(horizon := str(self.horizon)) > LONGEST_HORIZON:
            raise InputError(
                f'horizon must be a number of edges or a time such as "3 months", but is {quoted(horizon)}.'
            )
        if horizon.isdecimal():
            object.__setattr__(self, "horizon", int(horizon))

    @property
    def story_place(self) -> tuple[PartName | None, int | None, int | None]:
        """The network that `story` names, if any, and then a window's number, or the two ends of a range of edges.

        `11` is a window of the network in the charts, counted from 1, and `full:11` one of the full network.
        `reduced:2000-4000` is what the reduced network has of the input's edges 2000 to 3999.
        """
        if not isinstance(self.story, str):
            return None, self.story, None
        if (found := _STORY.fullmatch(self.story)) is None:
            forms = "a window such as 11 or full:11, or a range of edges such as full:2000-4000"
            raise InputError(f"story must be {forms}, but is {quoted(self.story)}.")
        return cast(PartName | None, found[1]), int(found[2]), None if found[3] is None else int(found[3])


@dataclass(frozen=True)
class Configuration:
    """How to read, how to analyse and what to show. Their fields have distinct names, as in `choices["seed"]`."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)

    def __getitem__(self, name: str) -> Any:
        return getattr(getattr(self, _GROUPS[name]), name)

    def changed(self, **values: Any) -> Configuration:
        """These choices with some replaced.

        Raises:
            InputError: If a name is unknown, or a value is of the wrong kind or out of range.
        """
        for name, value in values.items():
            if name not in _GROUPS:
                raise InputError(f'There is no setting "{name}".')
            try:
                _validator(name).validate_python(value, strict=True)
            except ValueError:
                raise InputError(
                    f"{name} cannot be {json.dumps(value, default=str, ensure_ascii=False)[:60]}."
                ) from None
        groups = {
            group: replace(part, **{name: value for name, value in values.items() if _GROUPS[name] == group})
            for group, part in vars(self).items()
        }
        return Configuration(**groups)

    def differences(self, *groups: str) -> dict[str, Any]:
        """The choices that are not the defaults, in these groups or in all."""
        names = [name for name, group in _GROUPS.items() if group in groups or not groups]
        return {name: self[name] for name in names if self[name] != DEFAULTS[name]}

    def to_json(self) -> str:
        """The settings file. It lists every choice, so that a later change of a default cannot alter it."""
        groups = {group: vars(part) for group, part in vars(self).items()}
        stored = {"format": FORMAT, "version": VERSION, **groups}
        return json.dumps(stored, indent=2, ensure_ascii=False, default=str) + "\n"

    @classmethod
    def from_json(cls, content: bytes, name: str) -> Configuration:
        """Read a settings file called `name`.

        Raises:
            InputError: If it is not one, is of a later version, or holds a choice that is not valid.
        """
        stored = None
        with suppress(ValueError, RecursionError):
            stored = json.loads(content) if len(content) <= MAX_FILE_BYTES else None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise InputError(f"{name} is not a pa-engine settings file.")
        if stored.get("version") not in (1, VERSION):
            raise InputError(f"{name} is not of version 1 or {VERSION}, which this pa-engine reads. Upgrade pa-engine.")
        groups = [stored.get(group, {}) for group in vars(DEFAULTS)]
        if not all(isinstance(group, dict) for group in groups):
            raise InputError(f"{name} is damaged: reading, settings and view must each be an object.")
        values = {key: value for group in groups for key, value in group.items()}
        try:
            return DEFAULTS.changed(**_from_version_1(values) if stored["version"] == 1 else values)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def to_link(self) -> dict[str, list[str]]:
        """The query parameters of the settings and the view, where they are not the defaults."""
        chosen = self.differences("settings", "view")
        return {name: list(value) if name in _NAME_LISTS else [link_text(value)] for name, value in chosen.items()}

    @classmethod
    def from_link(cls, query: Query) -> tuple[Configuration, list[str]]:
        """The choices in a link, and the names of those whose value made no sense. Other names are ignored."""
        choices = DEFAULTS

        def take(name: str, texts: Sequence[str]) -> None:
            nonlocal choices
            if _GROUPS.get(name) in ("settings", "view"):
                value = _validator(name).validate_python(list(texts) if name in _NAME_LISTS else texts[-1])
                choices = choices.changed(**{name: value})

        nonsense = read_link(query, take)
        return choices, nonsense


DEFAULTS = Configuration()
_GROUPS = {part.name: group for group, value in vars(DEFAULTS).items() for part in fields(value)}
_NAME_LISTS = ("keep", "drop")


def _from_version_1(values: dict[str, Any]) -> dict[str, Any]:
    """The same choices in version 2, where `kind` stands in the place of the switch `as_directed`."""
    values = dict(values)
    as_directed = values.pop("as_directed", False)
    if not isinstance(as_directed, bool):
        raise InputError("as_directed must be true or false.")
    return values | {"kind": "directed"} if as_directed else values


@cache
def _validator(name: str) -> Any:
    """Pydantic's check of a choice against its field's type. Names of nodes may also be given as numbers."""
    kind = get_type_hints(type(getattr(DEFAULTS, _GROUPS[name])))[name]
    return TypeAdapter(list[str | int] | tuple[str | int, ...] if name in _NAME_LISTS else kind)
