"""Where the dashboard runs, and what it allows there. Unless the launcher says otherwise, it serves strangers."""

import re
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from pa_engine.analysis.configuration import DEFAULTS, Configuration
from pa_engine.dashboard.patches import is_in_a_run
from pa_engine.errors import InputError
from pa_engine.io.limits import MB, Limits, memory_bytes
from pa_engine.runtime.cache import Cache
from pa_engine.runtime.room import Room
from pa_engine.settings import RUNS, WINDOW_SIZES

if TYPE_CHECKING:  # the launcher needs this module before the engine has loaded
    from pa_engine.network import Network

LOOPBACK = ("127.0.0.1", "localhost", "::1")
TURNED_AWAY = b"\0pa-engine: no room"
"""What stands in for the content of an upload that the server could not take in."""

MOST_THRESHOLD = 100_000
MOST_ACCOUNTS = 100
_MOST_WINDOWS = 20_000
_MOST_RUNS_ON_A_SERVER = 999

# Only a proxy adds these. A page cannot add them to its WebSocket, over which all of a visit goes.
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")


@dataclass(eq=False)
class Host:
    """The policy for a process's visitors.

    Attributes:
        local: Whether they are this computer's owner.
        opening: What a visitor sees first: a public network's name, or a file that the operator named.
        choices: The choices that a visitor starts with.
        executor: For the simulations, in place of the process's threads.
        room: The process's memory, in which all work but that on the owner's own networks claims its share.
        cache: The results of public networks, for everyone.
        for_strangers: The policy for a request that a proxy forwarded.
    """

    local: bool = False
    opening: str | Path | None = None
    choices: Configuration = DEFAULTS
    executor: Executor | None = None
    room: Room = field(default_factory=lambda: Room(memory_bytes()))
    limits: Limits = field(init=False)
    cache: Cache = field(init=False)
    for_strangers: Host = field(init=False, repr=False)

    def __post_init__(self) -> None:
        memory = self.room.memory
        self.limits = Limits.for_this_machine() if self.local else Limits.for_server()
        self.cache = self.room.cache(memory // 4 if self.local else min(200 * MB, memory // 8))
        self.for_strangers = self
        if self.local:
            # The owner's file is not for them, and nor are choices that may name its nodes or columns.
            opening, choices = (self.opening, self.choices) if isinstance(self.opening, str) else (None, DEFAULTS)
            self.for_strangers = Host(False, opening, choices, self.executor, self.room)
            self.for_strangers.cache = self.cache

    def check(self, choices: Configuration, network: Network) -> None:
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


def window_sizes(edges: int) -> list[int]:
    """The sizes that the slider offers."""
    sizes = [size for size in WINDOW_SIZES if edges // _MOST_WINDOWS <= size <= max(edges // 2, WINDOW_SIZES[1])]
    return sizes or [WINDOW_SIZES[-1]]


_hosts: list[Host] = []


def _own() -> Host:
    if not _hosts:
        _hosts.append(Host())
    return _hosts[0]


def host() -> Host:
    """The policy for the visitor whose run this is. Outside a run it is the process's own."""
    return policy_for(st.context.headers) if _own().local and is_in_a_run() else _own()


def policy_for(headers: Mapping[str, str]) -> Host:
    """The policy for a request. It is the owner's only if it asks for this computer by name, through no proxy."""
    return _own() if _names_loopback(headers) and not _is_forwarded(headers) else _own().for_strangers


def may_ask(headers: Mapping[str, str]) -> bool:
    """Whether a request is answered. If any were, a web page whose name resolves to this computer could use it."""
    return not _own().local or _names_loopback(headers) or _is_forwarded(headers)


def _is_forwarded(headers: Mapping[str, str]) -> bool:
    return any(name.lower().startswith(_PROXY_HEADERS) for name in headers)


def _names_loopback(headers: Mapping[str, str]) -> bool:
    return re.sub(r":\d+$", "", headers.get("host", "")).strip("[]").lower() in LOOPBACK


def set_host(policy: Host) -> None:
    """Replace the policy, before the server starts."""
    _hosts[:] = [policy]
