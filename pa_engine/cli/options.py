"""Options that several commands share, each declared once.

A command takes a group as one parameter, as in `reading: Reading`, and gets a dict of the options given.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from pa_engine.analysis.vocabulary import WORDS_HELP
from pa_engine.settings import RUNS, SEED, SPAN, THRESHOLD, WINDOW, Detector, Extent, Range


def _option(name: str, kind: Any, help: str, flag: str | None = None, **more: Any) -> inspect.Parameter:
    option = typer.Option(flag or f"--{name.replace('_', '-')}", help=help, show_default=False, **more)
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _number(setting: Range, default: str | None = None) -> inspect.Parameter:
    return _option(setting.name, int, f"{setting.help}  [default: {default or setting.default}]", metavar="N")


_READING = (
    _option("source", str, "The senders' column: its name, or its number counted from 1.", metavar="COLUMN"),
    _option("target", str, "The recipients' column.", metavar="COLUMN"),
    _option("time", str, 'The column of times, or "none".', metavar="COLUMN"),
    _option(
        "order",
        str,
        "Without times: 'file' if the rows are in order, 'nodes' if the nodes' numbers are.",
        metavar="[time|file|nodes|unknown]",
    ),
    _option(
        "ties", str, "Whether edges of equal time are in order (kept), or go by moments.", metavar="[kept|shuffled]"
    ),
    _option("weight", str, "A column whose value is that many edges.", metavar="COLUMN"),
    _option("separator", str, "One character, or tab, comma, semicolon, pipe or space."),
    _option("header", bool, "Whether a row names the columns.", "--header/--no-header"),
    _option("encoding", str, "The text's encoding, such as cp1250."),
    _option("date_format", str, "A pattern such as %d.%m.%Y, or iso, epoch_s, epoch_ms, excel or number."),
    _option("day_first", bool, "How to read 01/02/2024.", "--day-first/--month-first"),
    _option("member", str, "The file in an archive, or the sheet in a workbook."),
    _option("skip_bad_rows", bool, "Leave out rows with an empty end or time, however many."),
    _option("placeholders", str, "What to do with rows whose end is NA, -1 or the like.", metavar="[skip|keep]"),
    _option("recipients", str, "Whether a cell, or the rest of a row, lists several.", metavar="[one|cell|row]"),
    _option("kind", str, "The kind of network.", metavar="[directed|citation|undirected|two-mode]"),
    _option("nodes", Path, "A table of the nodes' names and dates.", metavar="FILE"),
    _option("node_date", str, 'The column or attribute of the nodes\' dates, or "none".', metavar="COLUMN"),
    _option("settings", Path, "A settings file saved by the dashboard. Other options override it.", metavar="FILE"),
)

_SELECTION = (
    _number(THRESHOLD),
    _option("detector", Detector, "Flag long runs, or many recipients in a short time.  [default: runs]"),
    _number(SPAN),
    _option("remove", Extent, "Remove all that a broadcaster sent, or only its bursts.  [default: accounts]"),
    _option("keep", list[str], "Keep this account's edges. Can be repeated.", metavar="ACCOUNT"),
    _option("drop", list[str], "Drop this account's edges. Can be repeated.", metavar="ACCOUNT"),
    _option("first_contacts", bool, "Keep only the first edge from each sender to each recipient."),
    _option("no_loops", bool, "Drop edges from a node to itself."),
    _option("hide_names", bool, "Call the nodes node-1, node-2, … in the output."),
    _option("words", str, WORDS_HELP, metavar="NOUNS"),
    _number(SEED),
    _option("dask", str, "Simulate on the Dask cluster whose scheduler has this address.", metavar="ADDRESS"),
)

_PERIOD = (
    _option(
        "since",
        str,
        "Score edges from this date, time or step on. Earlier ones count toward degrees.",
        "--from",
        metavar="WHEN",
    ),
    _option("until", str, "Score edges up to and including this date, time or step.", "--to", metavar="WHEN"),
)

Reading = Annotated[dict[str, Any], _READING]
"""How to read the file, and the settings file."""

Selection = Annotated[dict[str, Any], _SELECTION]
"""Which edges make the full and the reduced network, the seed, and where to simulate."""

Scored = Annotated[dict[str, Any], _PERIOD]
"""The period."""

Fitting = Annotated[dict[str, Any], (_number(WINDOW, "by the network's size"), _number(RUNS), *_PERIOD)]
"""The window, the runs and the period."""

SingleNodes = Annotated[
    dict[str, Any],
    (
        _option("side", Literal["in", "out"], "Whose fitness and forecast: recipients' or senders'.  [default: in]"),
        _option(
            "horizon",
            str,
            "How far to forecast: a number of edges, or a time such as '3 months'.  [default: a tenth of the edges]",
            metavar="LENGTH",
        ),
        _option("node", str, "Also follow this node's degree over time.", metavar="NAME"),
    ),
]
"""What to tell of single nodes."""

FILE_HELP = "An edge list, a catalogue name such as wiki_talk_nl, or example:talk."
File = Annotated[str, typer.Argument(metavar="FILE", help=FILE_HELP, show_default=False)]
StoryOption = Annotated[
    str | None,
    typer.Option(
        "--story",
        metavar="WINDOW",
        help="Also tell what happened in a window, counted from 1: 11 in the verdict's network, full:11 in the full "
        "one, or a range of the input's edges, such as reduced:2000-4000.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print every result as JSON.")]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as Typer should see it: with each group's options in place of the group's parameter."""
    own, groups = [], {}
    for parameter in inspect.signature(command).parameters.values():
        members = (None, *get_args(parameter.annotation))[-1]
        if isinstance(members, tuple):
            groups[parameter.name] = members
        else:
            own.append(parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY))
    parameters = [*own, *(member for members in reversed(groups.values()) for member in members)]

    @wraps(command)
    def run(**given: Any) -> None:
        for name, members in groups.items():
            values = {member.name: given.pop(member.name) for member in members}
            given[name] = {option: value for option, value in values.items() if value is not None}
        command(**given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
