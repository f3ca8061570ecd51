"""Where the dashboard runs, and what it allows there. Unless the launcher says otherwise, it serves strangers."""

import threading
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakSet

from pa_engine.analysis.configuration import DEFAULTS, Configuration
from pa_engine.errors import InputError
from pa_engine.io.limits import MB, Limits, memory_bytes
from pa_engine.runtime.cache import Cache
from pa_engine.settings import RUNS, WINDOW_SIZES

if TYPE_CHECKING:  # the launcher needs this module before the engine has loaded
    from pa_engine.network import Network

MOST_THRESHOLD = 100_000
MOST_ACCOUNTS = 100
_MOST_WINDOWS = 20_000
_MOST_RUNS_ON_A_SERVER = 999

# A visitor's own network, its history and their cached results.
_BYTES_AN_EDGE = 200


@dataclass(eq=False)
class Host:
    """One process's policy.

    Attributes:
        local: Whether only this computer can reach it.
        opening: What a visitor sees first: a public network's name, or a file that the operator named.
        choices: The choices that a visitor starts with.
        executor: For the simulations, in place of the process's threads.
        cache: The results of public networks, for everyone.
        reading: Held while a file is read, so that the peaks of memory do not add up.
    """

    local: bool = False
    opening: str | Path | None = None
    choices: Configuration = DEFAULTS
    executor: Executor | None = None
    limits: Limits = field(init=False)
    cache: Cache = field(init=False)
    reading: threading.Lock = field(default_factory=threading.Lock)
    _private: WeakSet["Network"] = field(default_factory=WeakSet)

    def __post_init__(self) -> None:
        self.limits = Limits.for_this_machine() if self.local else Limits.for_server()
        self.cache = Cache(memory_bytes() // 4 if self.local else min(200 * MB, memory_bytes() // 8))

    def check(self, choices: Configuration, network: "Network") -> None:
        """Raise `InputError` if a choice is past its limit. Links and settings files bypass the widgets."""
        settings = choices.settings
        for name, value, most in (
            ("runs", settings.runs, RUNS.high if self.local else _MOST_RUNS_ON_A_SERVER),
            ("threshold", settings.threshold, MOST_THRESHOLD),
            ("The number of accounts picked by hand", len(settings.keep) + len(settings.drop), MOST_ACCOUNTS),
        ):
            if value > most:
                raise InputError(f"{name} can be at most {most:,} here, but is {value:,}.")
        if settings.window is not None and settings.window < (least := network.edges // _MOST_WINDOWS):
            raise InputError(f"window must be at least {least:,} for this network, but is {settings.window:,}.")

    def admit(self, network: "Network") -> None:
        """Count a visitor's own network for as long as it lives. Raise `InputError` if there is no room."""
        held = sum(other.edges for other in self._private if other is not network)
        if not self.local and held and (held + network.edges) * _BYTES_AN_EDGE > memory_bytes() // 2:
            raise InputError("The server has no room for another network of this size now. Try again in a few minutes.")
        self._private.add(network)


def window_sizes(edges: int) -> list[int]:
    """The sizes that the slider offers."""
    sizes = [size for size in WINDOW_SIZES if edges // _MOST_WINDOWS <= size <= max(edges // 2, WINDOW_SIZES[1])]
    return sizes or [WINDOW_SIZES[-1]]


_hosts: list[Host] = []


def host() -> Host:
    """This process's policy."""
    if not _hosts:
        _hosts.append(Host())
    return _hosts[0]


def set_host(policy: Host) -> None:
    """Replace the policy, before the server starts."""
    _hosts[:] = [policy]
