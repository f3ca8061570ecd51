"""A lesson's network by name, as in `lesson:spot:2000`, so that a link can always grow it again."""

from collections.abc import Callable

from pa_engine.analysis.datasets import Dataset
from pa_engine.analysis.links import link_text
from pa_engine.errors import InputError
from pa_engine.lessons import dials, networks
from pa_engine.lessons.dials import Dial
from pa_engine.lessons.mystery import mystery_network

_PREFIX = "lesson"
_RECIPES: dict[str, tuple[Callable[..., Dataset], tuple[Dial, ...]]] = {
    "grow": (lambda delta, seed: networks.small_network(delta, seed)[1], (dials.GROW_DELTA, dials.GROW_SEED)),
    "law": (lambda *rule: networks.from_rule(*rule)[1], (*dials.SHARES, dials.DELTA_IN, dials.DELTA_OUT)),
    "find": (networks.with_hidden_delta, (dials.EDGES, dials.FIND_SEED)),
    "spot": (networks.with_broadcast, (dials.BROADCAST,)),
    "mystery": (mystery_network, ()),
}


def recipe_dials(lesson: str) -> tuple[Dial, ...]:
    """The dials that decide a lesson's network. A mystery's is decided by a class code and a name instead."""
    return _RECIPES[lesson][1]


def recipe_key(lesson: str, *values: object) -> str:
    """The name of the network that a lesson grows from these values."""
    return ":".join([_PREFIX, lesson, *map(link_text, values)])


def lesson_of(key: str) -> str | None:
    """The lesson that a network's name is from. None for any other name."""
    prefix, lesson, *_ = (*key.split(":"), "")
    return lesson if prefix == _PREFIX and lesson in _RECIPES else None


def recipe_texts(key: str) -> list[str]:
    """The values in the name of a lesson's network, as a link holds them. A student's name may have a colon."""
    return key.split(":", 1 + (len(recipe_dials(key.split(":")[1])) or 2))[2:]


def grow(key: str) -> Dataset:
    """The network of this name. Raises `InputError` if no lesson grows it."""
    try:
        make, wanted = _RECIPES[lesson_of(key) or ""]
        if not wanted:
            code, student = recipe_texts(key)
            return make(code, student)
        return make(*(dial.parse(text) for dial, text in zip(wanted, recipe_texts(key), strict=True)))
    except KeyError, ValueError:
        raise InputError("No lesson grows the network that this link names.") from None
