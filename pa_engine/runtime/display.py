"""Results that display themselves."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any


class Displayed:
    """A result that a notebook shows as its verdict, a table and its main chart. `print` gives the same as text."""

    @property
    def verdict(self) -> str:
        """What the result says, in a few plain sentences."""
        return str(_renderer().verdict_of(self))

    @property
    def charts(self) -> Mapping[str, Any]:
        """Its charts by name, as Plotly figures."""
        return dict(_renderer().figures_of(self))

    def __str__(self) -> str:
        return str(_renderer().text_of(self))

    def _repr_html_(self) -> str:
        return str(_renderer().html_of(self))


def _renderer() -> ModuleType:
    # Every result lies below the renderers, so they are loaded only once one is shown.
    from pa_engine.render import notebook

    return notebook
