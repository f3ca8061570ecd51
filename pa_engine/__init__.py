"""Fit, test and simulate preferential attachment in directed, citation, undirected and two-mode networks.

    import pa_engine as pa

    network = pa.read("talk.tsv")
    print(pa.fit(network).summary)

The names load on first use, so that the command line starts without numpy, pandas and numba.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pa_engine.runtime.version import __version__ as __version__

if TYPE_CHECKING:
    from pa_engine.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        # `from pa_engine import settings` asks here first, and must go on to the module of that name.
        if (name.startswith("_") and name != "__all__") or find_spec(f"{__name__}.{name}") is not None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("pa_engine.api"), name)

    def __dir__() -> list[str]:
        return [*import_module("pa_engine.api").__all__, "__version__"]
