"""The address bar: the query that stands for a visit's view, and the event that a query stands for."""

import hashlib
from pathlib import Path

from pa_engine.analysis.configuration import DEFAULTS, Configuration
from pa_engine.analysis.datasets import public_titles
from pa_engine.analysis.links import Query, link_text, nonsense_note
from pa_engine.dashboard.choosing import values_of
from pa_engine.dashboard.events import FILE_KEY, Follow
from pa_engine.dashboard.hosting import host
from pa_engine.dashboard.visit import OF_ONE_NETWORK, VIEW, Files, Request, Values, Visit
from pa_engine.lessons.recipes import lesson_of


def arriving(query: Query) -> Visit:
    """A visit that has opened nothing yet. The choices of a link that names no network are for any network."""
    choices = host().choices
    linked = {} if "data" in query else _choices_in(query)[0]
    general = _general(values_of(choices) | linked)
    # The operator's other choices are for the network that they named, or else for the first upload.
    spare = {} if host().opening else choices.differences("reading") | _particular(choices.differences())
    hidden = choices.settings.hide_names and "hide_names" not in query
    return Visit(hidden=hidden, start=DEFAULTS.changed(**general), waiting=spare)


def followed(query: Query, visit: Visit) -> Follow:
    """Where a query leads. It stands for every choice: one that it leaves out is the host's."""
    linked, nonsense = _choices_in(query)
    key, opening = query["data"][-1] if "data" in query else _opening_key(), host().opening
    if key not in public_titles() and not key.startswith(FILE_KEY) and lesson_of(key) is None:
        key, nonsense = _opening_key(), [*nonsense, "data"]
    values, opened = _usual(key), visit.find(key)
    if opened is not None and opened.files is not None:
        picks = {str(place): picked for place, picked in enumerate(opened.picks)}
        values |= picks.get(query["picks"][-1], opened.picked) if "picks" in query else {}
    is_opening = isinstance(opening, Path) and key == _opening_key()
    files = Files(Path(str(opening)), options=host().choices.reading) if is_opening else None
    hidden = bool(linked.pop("hide_names", False))
    return Follow(Request(key, VIEW, files, values | linked), hidden, (nonsense_note(nonsense),) if nonsense else ())


def link(visit: Visit) -> dict[str, list[str]]:
    """The query that reproduces the view. It holds nothing of a visitor's file, and no name that is hidden."""
    opened, usual, query = visit.opened, _usual(visit.shown), {}
    if opened is None:
        values = usual | _general(visit.request.choices if visit.request else visit.waiting)
    elif opened.files is None:
        values = values_of(visit.choices_of(opened))
    else:
        values = usual | _general(values_of(opened.choices))
        if opened.picked != _particular(usual):
            query["picks"] = [str(opened.picks.index(opened.picked))]
    values, usual = values | {"hide_names": visit.hidden}, usual | {"hide_names": host().choices["hide_names"]}
    # What differs from the default is stated for other hosts, and what differs from this host's choice for this one.
    stated = {name: value for name, value in values.items() if name in usual and value != usual[name]}
    if visit.shown == _opening_key() and not stated and not query:
        return {}
    stated |= {name: value for name, value in _general(values).items() if value != DEFAULTS[name]}
    stated |= {"hide_names": True} if visit.hidden else {}
    return {"data": [visit.shown]} | {name: _texts(value) for name, value in stated.items()} | query


def _opening_key() -> str:
    if isinstance(opening := host().opening, Path):
        return FILE_KEY + hashlib.sha256(bytes(opening)).hexdigest()[:8]
    return opening or next(iter(public_titles()))


def _usual(key: str) -> dict[str, object]:
    """The host's choices for a network."""
    values = values_of(host().choices)
    return values if host().opening and key == _opening_key() else values_of(DEFAULTS) | _general(values)


def _general(values: Values) -> dict[str, object]:
    return {name: value for name, value in values.items() if name in values_of(DEFAULTS) and name not in OF_ONE_NETWORK}


def _particular(values: Values) -> dict[str, object]:
    return {name: value for name, value in values.items() if name in OF_ONE_NETWORK}


def _choices_in(query: Query) -> tuple[dict[str, object], list[str]]:
    """The choices that a query states, and the names of those that make no sense. An empty text is the default."""
    choices, nonsense = Configuration.from_link({name: texts for name, texts in query.items() if any(texts)})
    known = values_of(choices).keys() | {"hide_names"}
    return {name: choices[name] for name in query if name in known and name not in nonsense}, nonsense


def _texts(value: object) -> list[str]:
    if value is None or value == ():
        return [""]
    return list(value) if isinstance(value, tuple) else [link_text(value)]
