"""The report as one HTML document."""

import os
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import IO

from pa_engine.analysis.datasets import Dataset
from pa_engine.errors import InputError
from pa_engine.io.write import whole_or_nothing
from pa_engine.outline.findings import sizes
from pa_engine.render import markup
from pa_engine.render.report.sections import SECTIONS, Contents


def report_html(contents: Contents, title: str | None = None) -> bytes:
    """The report, in UTF-8. It is never provisional, and the same contents give the same bytes."""
    from jinja2 import Environment, StrictUndefined

    workspace = replace(contents.analysis.workspace, later=None)
    contents = replace(contents, analysis=(analysis := replace(contents.analysis, workspace=workspace)))
    source = contents.source or Dataset.of_file(analysis.original)
    sections: dict[str, str] = {}
    for heading, blocks in SECTIONS.items():
        if progress := workspace.reporter("Writing the report"):
            progress(len(sections), len(SECTIONS))
        sections[heading] = "\n".join(filter(None, blocks(contents)))
    template, style = (files(__package__).joinpath(name).read_text("utf-8") for name in ("report.html", "report.css"))
    page = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True).from_string(template)
    return page.render(
        title=title or source.title,
        simulated=source.simulated,
        lead=markup.element("p", f"{source.description} {sizes(analysis)}".strip(), "lead"),
        hidden=analysis.settings.hide_names,
        style=markup.CSS + style,
        sections={heading: body for heading, body in sections.items() if body},
    ).encode(errors="replace")


def save_report(content: bytes, file: str | os.PathLike[str] | IO[bytes]) -> None:
    """Write a finished report. Raises `InputError` if a path cannot be written."""
    if not isinstance(file, str | os.PathLike):
        file.write(content)
        return
    try:
        with whole_or_nothing(Path(file).expanduser()) as stream:
            stream.write(content)
    except OSError as error:
        raise InputError(f"{Path(file).name} cannot be written: {str(error.strerror or error).lower()}.") from None
