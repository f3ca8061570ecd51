"""How the results were made, how to cite them, and what the terms mean."""

from collections.abc import Iterator

from pa_engine.analysis.results import Results
from pa_engine.outline import methods as draft
from pa_engine.outline import references
from pa_engine.outline.blocks import Block, Code, Heading, Section, Terms, Text, section
from pa_engine.outline.provenance import made_with
from pa_engine.outline.reproduce import recipe
from pa_engine.outline.terms import terms as meanings


@section()
def provenance(results: Results) -> Iterator[Block]:
    """The version, the settings and the data's hash, in one line."""
    yield Text([made_with(results)], "small")


@section("test", "lean", "fitness", "forecast")
def methods(results: Results) -> Iterator[Block]:
    """A methods paragraph, and the works that it cites."""
    paragraph = draft.methods(results)
    yield Text(["A draft to publish. Add where the data came from, and check every sentence."], "small")
    yield Text([paragraph], "note")
    yield Heading("Citation", "Please cite the work whose method this is, and the software.")
    yield Text([references.PAPER, references.SOFTWARE])
    yield Code(references.BIBTEX)
    if further := references.further_references(paragraph):
        yield Heading("Also cited in the draft")
        yield Text(further)


def making(*, sweep: bool) -> Section:
    """How the data was read, and the lines that make the report again."""

    def write(results: Results) -> Iterator[Block]:
        again = recipe(results, sweep=sweep)
        # Under pseudonyms a network has no record of its reading, which quotes the file.
        if (reading := results.network.reading) is not None and reading.choices:
            yield Heading("How the data was read")
            yield Terms(dict(reading.choices))
        yield Heading("To make it again", again.first)
        yield from (Code(lines) for lines in (again.command, again.python) if lines)

    return Section(write)


def terms(*names: str) -> Section:
    """A line on each of these terms that applies to the network; without names, on every such term."""
    return Section(lambda results: [Terms(meanings(results, names))])
