"""How values stand in a link's query, for the dashboard's settings and the lessons' dials alike."""

from collections.abc import Callable, Mapping, Sequence

from pa_engine.words import listed

Query = Mapping[str, Sequence[str]]


def link_text(value: object) -> str:
    """A value as a link holds it. A switch is 1 or 0."""
    return str(int(value) if isinstance(value, bool) else value)


def read_link(query: Query, take: Callable[[str, Sequence[str]], None]) -> list[str]:
    """Call `take` with each name and its texts, and return the names for which it raised `ValueError`."""
    nonsense = []
    for name, texts in query.items():
        try:
            take(name, texts)
        except ValueError:
            nonsense.append(name)
    return nonsense


def nonsense_note(names: Sequence[str]) -> str:
    """What to tell a visitor whose link has unusable values for these names."""
    return f"The link's value for {listed(names)} makes no sense, so the default is used."
