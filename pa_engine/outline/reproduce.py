"""The command and the Python lines that make an analysis again."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pa_engine.analysis.configuration import Configuration
from pa_engine.analysis.datasets import EXAMPLE
from pa_engine.analysis.results import Results
from pa_engine.io.options import SEPARATORS, ReadOptions
from pa_engine.io.reading import Reading
from pa_engine.network import Network
from pa_engine.settings import ladder_runs

SIMULATION_FILE = "full-network.parquet"
REPORT_FILE = "report.html"

# Stated even at their defaults, so that a later change of a default cannot alter the result.
_ALWAYS = ("threshold", "window", "runs", "seed")
_COLUMN_OPTIONS = ("source", "target", "time", "weight", "node_date")
_FLAGS = {"since": "--from", "until": "--to"}
_OPPOSITES = {"header": "--no-header", "day_first": "--month-first"}
_SEPARATOR_NAMES = {mark: name for name, mark in SEPARATORS.items()}
_IMPORT = "import pa_engine as pa\n"
_WIDTH = 76


@dataclass(frozen=True)
class Recipe:
    """Two ways to the same result.

    Attributes:
        first: What to do beforehand; empty if nothing.
        command: For a POSIX shell. Empty for a network that only its Python session has.
    """

    first: str
    command: str
    python: str


def recipe(results: Results, *, sweep: bool = False) -> Recipe:
    """How to make the report of this view again. With names hidden, it holds no node's name."""
    settings, part = _settings(results), results.charted
    view = results.view if results.view.side in part.sides else replace(results.view, side=None)
    shown = Configuration(view=view).differences() | ({"sweep": True} if sweep else {})
    steps = [
        _call("analysis = pa.analyze", "network", **settings),
        f"print(analysis.{part.name}.{part.estimator}.summary)",
        _call("pa.write_report", "analysis", repr(REPORT_FILE), **shown),
    ]
    return _recipe(results, "report", settings | shown | {"output": REPORT_FILE}, steps)


def models_recipe(results: Results) -> Recipe:
    """How to compare the models again, on the network in the charts."""
    part = results.charted
    settings = {name: value for name, value in _settings(results).items() if name != "window"}
    settings["runs"] = ladder_runs(part.runs)
    steps = [
        _call("analysis = pa.analyze", "network", **settings),
        f"models = analysis.{part.name}.models",
        "print(models)",
    ]
    return _recipe(results, "compare", settings | {"network": part.name}, steps)


def nodes_recipe(results: Results) -> Recipe:
    """How to get the fitness, the forecast and the node's path again, on the network in the charts."""
    part, view = results.charted, results.view
    settings = {name: value for name, value in _settings(results).items() if name not in ("window", "runs")}
    side = {"side": view.side} if view.side in part.sides else {}
    horizon = {} if view.horizon is None else {"horizon": view.horizon}
    steps = [
        _call("analysis = pa.analyze", "network", **settings, runs=0),
        f"print({_call(f'analysis.{part.name}.fitness', **side)})",
        f"print({_call(f'analysis.{part.name}.forecast', **side, **horizon)})",
    ]
    if view.node is not None:
        steps.append(f"print({_call(f'analysis.{part.name}.follow_node', repr(view.node), **side)})")
    shown = {name: value for name in ("node", "words") if (value := getattr(view, name)) is not None}
    return _recipe(results, "nodes", settings | {"network": part.name} | side | horizon | shown, steps)


def contrast_recipe(compared: Mapping[str, Results], *, as_detected: bool = False) -> Recipe:
    """How to set these networks side by side again, by their names; or the two periods of a single one.

    `as_detected` says that no file was told how to be read, so that one command can read them all.
    """
    settings = [
        {name: value for name, value in _settings(each).items() if name != "window"} for each in compared.values()
    ]
    parts = [{"network": each.view.network} if each.view.network else {} for each in compared.values()]
    if len(compared) == 1:
        (results,) = compared.values()
        split = {} if results.view.split is None else {"split": results.view.split}
        steps = [
            _call("analysis = pa.analyze", "network", **settings[0]),
            f"print({_call('pa.contrast', f'analysis.{results.charted.name}', **split)})",
        ]
        return _recipe(results, "contrast", settings[0] | parts[0] | split, steps)

    sources, lines, options = [_Source.of(each) for each in compared.values()], [_IMPORT, "networks = {}"], []
    if len({SIMULATION_FILE, *(source.file for source in sources)}) <= len(sources):
        sources = [source.numbered(place) for place, source in enumerate(sources, 1)]
    for (name, each), source, own, part in zip(compared.items(), sources, settings, parts, strict=True):
        analysis = _call("analysis = pa.analyze", "network", **own)
        lines += [source.loading, analysis, f"networks[{name!r}] = analysis.{each.charted.name}"]
        options.append(({} if as_detected else source.reading) | own | part)
    first, files = [source.first for source in sources], [source.file for source in sources]
    if all(each == options[0] for each in options):
        command = _command("contrast", files, options[0])
    else:
        command = ""
        first.append("These networks have different settings, which only Python can give to each.")
    python = "\n".join([*lines, "print(pa.contrast(networks))"])
    return Recipe(" ".join(dict.fromkeys(filter(None, first))), command, python)


@dataclass(frozen=True)
class _Source:
    """How to get a network again: by the library's `function`, from a `file` with these `reading` options."""

    function: str
    file: str
    reading: dict[str, Any]
    first: str

    @classmethod
    def of(cls, results: Results) -> _Source:
        about = results.about
        if about.kind == "simulation":
            first = f"This network was simulated, so save it first, as {SIMULATION_FILE}."
            return cls("read", SIMULATION_FILE, {}, first)
        if about.kind != "file":
            return cls("example" if about.kind == "example" else "load", about.name, {}, "")
        file, reading, first = _as_path(about.name), _reading(results), "Run this in the folder that has the file."
        if results.settings.hide_names:
            nodes = " and NODES" * ("nodes" in reading)
            first = f"Names are hidden, so put the file's own name in place of {file}{nodes}."
        return cls("read", file, reading, first)

    def numbered(self, place: int) -> _Source:
        """The same under a name of its own, which the reader is to replace, for files that lack one."""
        if self.function != "read":
            return self
        first = "Put each network's own file in place of its FILE. Save a simulated one first, from its Share panel."
        return replace(self, file=f"FILE{place}", first=first)

    @property
    def loading(self) -> str:
        name = self.file.removeprefix(EXAMPLE) if self.function == "example" else self.file
        return _call(f"network = pa.{self.function}", repr(name), **self.reading)


def _recipe(results: Results, verb: str, options: dict[str, Any], steps: list[str]) -> Recipe:
    """The command `verb` and the Python `steps`, each after what it takes to get the network."""
    if results.dataset is None:
        return Recipe("Start from the same network.", "", "\n".join([_IMPORT, *steps]))
    source = _Source.of(results)
    command = _command(verb, [source.file], source.reading | options)
    return Recipe(source.first, command, "\n".join([_IMPORT, source.loading, *steps]))


def _command(verb: str, files: list[str], options: dict[str, Any]) -> str:
    first, *others = map(_quoted, files)
    return _wrapped([f"pa-engine {verb} {first}", *others, *_options(options)], " ", " \\\n  ")


def _settings(results: Results) -> dict[str, Any]:
    stated = results.provenance["settings"]
    return {name: stated[name] for name in (*_ALWAYS, *Configuration(settings=results.settings).differences())}


def _as_path(name: str) -> str:
    """A file's name, such that it cannot be taken for an option or a home folder."""
    return f"./{name}" if name.startswith(("-", "~")) else name


def with_numbered_columns(options: ReadOptions, network: Network) -> ReadOptions:
    """The same options with columns and sheets by number. A row of data that was taken for a header holds names."""
    record, changes = network.reading or Reading(""), dict[str, Any]()
    for option in (*_COLUMN_OPTIONS, "member"):
        names = record.members if option == "member" else record.columns
        if option == "node_date" and record.nodes_name:  # a column of the other file
            continue
        # A name comes before a number, so a number that is also a name cannot stand in.
        numbers = {name: number for number, name in enumerate(names, 1) if str(number) not in names}
        if (given := getattr(options, option)) in numbers:
            changes[option] = str(numbers[given]) if option == "member" else numbers[given]
    return replace(options, **changes)


def _reading(results: Results) -> dict[str, Any]:
    """The choices that the reader made, whether or not it was told to."""
    record = results.original.reading
    options = ReadOptions() if record is None else record.options
    if results.settings.hide_names:
        options = with_numbered_columns(options, results.original)
    made = Configuration(options).differences()
    if "separator" in made:
        made["separator"] = _SEPARATOR_NAMES.get(made["separator"], made["separator"])
    if record is not None and record.nodes_name:
        made["nodes"] = "NODES" if results.settings.hide_names else _as_path(record.nodes_name)
    return made


def _options(values: dict[str, Any]) -> list[str]:
    options = []
    for name, value in values.items():
        flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
        if isinstance(value, bool):
            options.append(flag if value else _OPPOSITES[name])
        else:
            texts = map(str, value if isinstance(value, list) else [value])
            options += [f"{flag}{'=' if text.startswith('-') else ' '}{_quoted(text)}" for text in texts]
    return options


def _quoted(text: str) -> str:
    if text.isprintable():
        return shlex.quote(text)
    # A control character would not survive being shown and copied.
    escaped = (
        c if c.isprintable() and c not in "\\'!" else "".join(f"\\{b:03o}" for b in c.encode(errors="surrogateescape"))
        for c in text
    )
    return f"$'{''.join(escaped)}'"


def _call(function: str, /, *arguments: str, **keywords: Any) -> str:
    items = [*arguments, *(f"{name}={value!r}" for name, value in keywords.items())]
    if len(line := f"{function}({', '.join(items)})") <= _WIDTH + 4:
        return line
    return f"{function}(\n    " + _wrapped(items, ", ", ",\n    ") + ",\n)"


def _wrapped(items: list[str], gap: str, line_break: str) -> str:
    """Items in lines that break only between them."""
    lines = [items[0]]
    for item in items[1:]:
        if len(lines[-1] + gap + item) <= _WIDTH - 4:
            lines[-1] += gap + item
        else:
            lines.append(item)
    return line_break.join(lines)
