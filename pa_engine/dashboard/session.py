"""The one place where a visit changes, and where its requests are carried out."""

import secrets
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial

from cachetools import LRUCache

from pa_engine.analysis.datasets import Dataset, public_titles
from pa_engine.analysis.links import Query
from pa_engine.analysis.workspace import Workspace
from pa_engine.dashboard import address
from pa_engine.dashboard.admission import admit, read_files
from pa_engine.dashboard.events import FILE_KEY, Bring, Event, Failed, Loaded
from pa_engine.dashboard.hosting import Host, host
from pa_engine.dashboard.transitions import after
from pa_engine.dashboard.visit import Request, Upload, Visit
from pa_engine.errors import InputError
from pa_engine.io.catalogue import entries, is_kept
from pa_engine.lessons.recipes import grow
from pa_engine.runtime.workers import Progress, TaskProgress

_READING_BYTES_AN_EDGE = 150

_KEPT: LRUCache[str, Visit] = LRUCache(4)
"""On one's own computer, the latest visits with a file, by a token in their address, so that a reload finds them."""
_KEEPING = threading.Lock()


def public_source(name: str, progress: TaskProgress | None = None) -> Dataset:
    """An example or catalogue network, loaded once for everyone."""
    return Workspace(cache=host().cache, progress=progress).result(_load_public, name, task="Downloading")


def _load_public(name: str, progress: Progress | None) -> Dataset:
    policy = host()
    edges = entries()[name].edges if name in entries() else 0
    with policy.room.claim("Reading this network", edges * _READING_BYTES_AN_EDGE):
        return Dataset.named(name, progress, policy.limits)


@dataclass(eq=False)
class Download:
    """A request that is fetched in the background, so that the page stays live. `done` and `total` are bytes."""

    request: Request
    answer: Future[Event] = field(default_factory=Future)
    done: int = 0
    total: int = 0


class Session:
    """Holds a browser tab's `visit`. A click starts a new run while the old one may be going, so changes take turns."""

    def __init__(self, query: Query) -> None:
        self._host = host()
        token = query["visit"][-1] if "visit" in query and self._host.local else ""
        with _KEEPING:
            kept = _KEPT.get(token)
        self.visit = kept or address.arriving(query)
        self.download: Download | None = None
        self.steps = 0
        self._token = token if kept else secrets.token_urlsafe(12)
        self._turn, self._loading = threading.Lock(), threading.Lock()
        self.follow(query)

    def send(self, event: Event) -> None:
        """Let an event happen."""
        with self._turn:
            self.visit, self.steps = after(self.visit, event), self.steps + 1
            if self._is_kept:
                with _KEEPING:
                    _KEPT[self._token] = self.visit
            elif self._host.local:
                with _KEEPING:
                    _KEPT.pop(self._token, None)

    def follow(self, query: Query) -> None:
        """Go where the address bar's query leads."""
        self.send(address.followed(query, self.visit))

    def bring(self, file: Upload) -> None:
        """Ask for a new file to be read."""
        self.send(Bring(FILE_KEY + secrets.token_hex(4), file))

    def link(self) -> dict[str, list[str]]:
        """The query for the address bar."""
        return address.link(self.visit) | ({"visit": [self._token]} if self._is_kept else {})

    def settle(self, report: TaskProgress) -> None:
        """Carry out the visit's requests. A download only begins here, and a later call takes its answer."""
        with self._loading:
            while aside := self.visit.aside:
                self.send(_answer(aside[0], self._host, report))
            request = self.visit.request
            if self.download is not None and self.download.request is not request:
                self.download = None
            if request is None:
                return
            if self.download is None and request.key in entries() and not is_kept(request.key):
                self.download = Download(request)
                threading.Thread(target=self._fetch, args=(self.download,), daemon=True).start()
            if self.download is None:
                self.send(_answer(request, self._host, report))
            elif self.download.answer.done():
                answer, self.download = self.download.answer, None
                self.send(answer.result())

    @property
    def _is_kept(self) -> bool:
        visit = self.visit
        return self._host.local and (visit.unread is not None or any(opened.files for opened in visit.shelf))

    def _fetch(self, download: Download) -> None:
        def report(_: str, done: int, total: int) -> None:
            if self.visit.request is not download.request:
                raise InputError("The download was stopped.")
            download.done, download.total = done, total

        try:
            download.answer.set_result(_answer(download.request, self._host, report))
        except Exception as fault:  # for the page's run to raise
            download.answer.set_exception(fault)


def _answer(request: Request, policy: Host, report: TaskProgress) -> Event:
    try:
        if request.key in public_titles():
            return Loaded(request, public_source(request.key, report), policy.cache)
        dataset = _own_source(request, policy, report)
        return Loaded(request, dataset, admit(dataset.network, request.files, policy))
    except InputError as error:
        # These would keep the reader's buffers alive.
        error.__context__ = error.__cause__ = None
        return Failed(request, error.with_traceback(None))


def _own_source(request: Request, policy: Host, report: TaskProgress) -> Dataset:
    if request.files is None:
        return grow(request.key)
    report("Reading the file", 0, 0)
    return Dataset.of_file(read_files(request.files, policy, partial(report, "Waiting for memory", 0, 0)))
