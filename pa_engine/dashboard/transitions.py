"""The one pure function from a visit and an event to the next visit.

An event never loads anything. It leaves a `Request`, which the session answers with `Loaded` or `Failed`.
"""

from dataclasses import replace

from pa_engine.analysis.configuration import Configuration
from pa_engine.analysis.datasets import public_titles
from pa_engine.dashboard.choosing import chosen, chosen_where_possible, values_of
from pa_engine.dashboard.events import (
    FILE_KEY,
    Bring,
    Choose,
    Discard,
    Dismiss,
    Event,
    Failed,
    Follow,
    Hide,
    Loaded,
    LoadSettings,
    Open,
    ReadAgain,
    Regrow,
    Remove,
    Step,
)
from pa_engine.dashboard.visit import (
    OF_ONE_NETWORK,
    PICKER,
    SETTINGS_FILE,
    UPLOAD,
    VIEW,
    Files,
    Opened,
    Request,
    Unread,
    Upload,
    Values,
    Visit,
)
from pa_engine.errors import InputError
from pa_engine.lessons.recipes import lesson_of

MOST_FILES = 12


def after(visit: Visit, event: Event) -> Visit:
    """The visit that follows an event. One that is refused leaves a message, and changes nothing else."""
    if isinstance(event, Loaded | Failed):
        return _answered(visit, event)
    # A download yields to the visitor's next step.
    yields = visit.request is not None and visit.request.key in public_titles() and visit.opened is not None
    following = _step(replace(visit, messages=(), request=None if yields else visit.request), event)
    return _keeping_files(visit, following, removed=event.key if isinstance(event, Remove) else None)


def _keeping_files(before: Visit, visit: Visit, removed: str | None) -> Visit:
    """Whatever the step, a file that is yet to be read is set aside, unless it was removed or is to be read anew."""
    request = None if visit.request is None or visit.request.key == removed else visit.request
    displaced = [before.request] if before.request and before.request.files else []
    ended = {removed, request.key if request else None}
    return replace(visit, request=request, aside=tuple(r for r in (*visit.aside, *displaced) if r.key not in ended))


def _step(visit: Visit, event: Step) -> Visit:
    match event:
        case Open(key, control, choices):
            # A file with no rows, such as a picture, would otherwise keep the Data page from this network.
            unread = visit.unread if visit.unread and visit.unread.has_rows else None
            return _open(replace(visit, unread=unread), Request(key, control, choices=choices))
        case Bring(key, file):
            return _bring(visit, key, file)
        case ReadAgain():
            return _read_again(visit, event)
        case Choose(key, values):
            return _choose(visit, key, values)
        case Hide(hidden):
            return replace(visit, hidden=hidden)
        case LoadSettings(file):
            return _load_settings(visit, file)
        case Follow():
            return _follow(visit, event)
        case Regrow(key):
            return _regrow(visit, key)
        case Remove(key):
            return _remove(visit, key)
        case Discard():
            return replace(visit, unread=None)
        case Dismiss():
            return visit if visit.request is None or visit.request.files else replace(visit, request=None)


def _open(visit: Visit, request: Request) -> Visit:
    if (opened := visit.find(request.key)) is not None:
        return _show(replace(visit, request=None), opened, request.choices, request.control)
    can_load = request.files is not None or not request.key.startswith(FILE_KEY)
    return replace(visit, request=request if can_load else None)


def _show(visit: Visit, opened: Opened, values: Values, control: str) -> Visit:
    opened, refusals = chosen_where_possible(opened, values, visit.hidden)
    # A failed attempt to read a network in another way concerns only that network.
    stale = visit.unread is not None and visit.unread.request.key != opened.key and visit.find(visit.unread.request.key)
    visit = replace(visit.with_network(opened), shown=opened.key, unread=None if stale else visit.unread)
    return visit.saying(control, *refusals)


def _bring(visit: Visit, key: str, file: Upload) -> Visit:
    held = {opened.key for opened in visit.shelf if opened.files} | {request.key for request in visit.coming_files}
    if len(held) >= MOST_FILES:
        return visit.saying(UPLOAD, f"{MOST_FILES} files are open, which is the most. Remove one first.")
    waiting = visit.start.changed(**visit.waiting)
    return replace(visit, request=Request(key, UPLOAD, Files(file, options=waiting.reading), values_of(waiting)))


def _read_again(visit: Visit, event: ReadAgain, choices: Values | None = None) -> Visit:
    key, options = event.key, dict(event.options)
    attempts = [*visit.coming_files, visit.unread.request if visit.unread else None]
    attempts.append(Request(key, VIEW, opened.files) if (opened := visit.find(key)) else None)
    last = next((attempt for attempt in attempts if attempt and attempt.key == key), None)
    if last is None or last.files is None:
        return visit
    files = replace(last.files, nodes=options.pop("nodes", last.files.nodes))
    try:
        files = replace(files, options=Configuration(files.options).changed(**options).reading)
    except InputError as error:
        return replace(visit, unread=Unread(replace(last, control=event.control), last.files, error))
    return replace(visit, request=Request(key, event.control, files, last.choices if choices is None else choices))


def _choose(visit: Visit, key: str, values: Values) -> Visit:
    if (opened := visit.find(key)) is None:
        return visit
    try:
        return visit.with_network(chosen(opened, values, visit.hidden))
    except InputError as error:
        return visit.saying(next(iter(values)), str(error))


def _load_settings(visit: Visit, file: Upload) -> Visit:
    """They are for the visitor's file, if one is at hand. If not, for the network on show and for the next upload."""
    try:
        loaded = Configuration.from_json(file.content, "The file" if visit.hidden else file.name)
    except InputError as error:
        return visit.saying(SETTINGS_FILE, "This is not a valid settings file." if visit.hidden else str(error))
    visit, opened = replace(visit, hidden=visit.hidden or loaded.settings.hide_names), visit.opened
    values, reading, done = values_of(loaded), dict(vars(loaded.reading)), "The settings were loaded."
    if visit.request is not None and visit.request.files is not None:
        return _read_again(visit, ReadAgain(visit.request.key, reading), values)
    if visit.unread is not None and visit.unread.has_rows:
        return _read_again(visit, ReadAgain(visit.unread.request.key, reading), values)
    if opened is None or opened.files is None:
        visit, done = replace(visit, waiting=reading | values), f"{done} Your next upload gets them too."
    elif opened.files.options != loaded.reading:
        return _read_again(visit, ReadAgain(opened.key, reading), values)
    visit = visit.saying(VIEW, done, refusal=False)
    return visit if opened is None else _show(visit, opened, values, VIEW)


def _follow(visit: Visit, link: Follow) -> Visit:
    request = link.request
    is_coming = any(file.key == request.key for file in visit.coming_files)
    visit = replace(visit, shown=request.key, hidden=visit.hidden or link.hidden)
    visit = _open(visit.saying(VIEW, *link.notes, refusal=False), request)
    is_gone = visit.opened is None and visit.request is None and not is_coming
    return replace(visit, waiting=request.choices) if is_gone else visit


def _regrow(visit: Visit, key: str) -> Visit:
    """The new network has the old one's choices, but for those that name its nodes or times."""
    lesson = lesson_of(key)
    earlier = next((opened for opened in visit.shelf if lesson_of(opened.key) == lesson), None)
    values = values_of(earlier.choices) if earlier else {}
    request = Request(key, VIEW, choices={n: v for n, v in values.items() if n not in OF_ONE_NETWORK or n == "window"})
    if lesson_of(visit.shown) == lesson:
        return _open(visit, request)
    aside = tuple(other for other in visit.aside if lesson_of(other.key) != lesson)
    return replace(visit, aside=aside if earlier is None or earlier.key == key else (*aside, request))


def _remove(visit: Visit, key: str) -> Visit:
    if visit.unread is not None and visit.unread.request.key == key:
        visit = replace(visit, unread=None)
    visit = replace(visit, shelf=tuple(opened for opened in visit.shelf if opened.key != key))
    if key != visit.shown:
        return visit
    following = visit.shelf[-1].key if visit.shelf else next(iter(public_titles()))
    return _open(replace(visit, shown=following), Request(following, PICKER))


def _answered(visit: Visit, answer: Loaded | Failed) -> Visit:
    request = answer.request
    if request is visit.request:
        visit = replace(visit, request=None)
        return _loaded(visit, answer) if isinstance(answer, Loaded) else _failed(visit, request, answer.error)
    if request not in visit.aside:  # the visitor has moved on
        return visit
    visit = replace(visit, aside=tuple(other for other in visit.aside if other is not request))
    if isinstance(answer, Failed):
        if request.files and visit.coming_files:  # the later file takes the one place for an unread file
            return visit.saying(VIEW, "An earlier file could not be read. Upload it again to see why.")
        return _failed(visit, request, answer.error)
    following = replace(_loaded(visit, answer), shown=visit.shown)
    if request.files and request.key != visit.shown and following.find(request.key) and not visit.find(request.key):
        return following.saying(VIEW, "The file that was being read is now in the list of networks.", refusal=False)
    return following


def _loaded(visit: Visit, answer: Loaded) -> Visit:
    request, earlier = answer.request, visit.find(answer.request.key)
    # A network that was read again keeps its choices, as far as they still suit it.
    values = values_of(earlier.choices if earlier else visit.start) | dict(request.choices)
    choices = Configuration(request.files.options) if request.files else Configuration()
    opened = Opened(request.key, answer.dataset, choices, answer.cache, request.files, earlier.picks if earlier else ())
    if (lesson := lesson_of(request.key)) is not None:
        visit = replace(visit, shelf=tuple(other for other in visit.shelf if lesson_of(other.key) != lesson))
    if request.files is not None:
        settled = earlier is None or (visit.unread is not None and visit.unread.request.key == request.key)
        visit = replace(visit, unread=None if settled else visit.unread, waiting=visit.waiting if earlier else {})
    try:
        return _show(visit, opened, values, VIEW)
    except InputError as error:  # not even the default choices suit it
        return _failed(visit, request, error)


def _failed(visit: Visit, request: Request, error: InputError) -> Visit:
    if request.files is None:
        return visit.saying(request.control, str(error))
    return replace(visit, unread=Unread(request, request.files, error))
