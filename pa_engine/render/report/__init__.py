"""The report: one HTML file that needs no network and no script."""

import os
from typing import IO, Any

from pa_engine.analysis.analysis import Analysis
from pa_engine.analysis.configuration import DEFAULTS, View
from pa_engine.errors import InputError


def write_report(
    analysis: Analysis,
    file: str | os.PathLike[str] | IO[bytes],
    *,
    title: str | None = None,
    sweep: bool = False,
    **view: Any,
) -> None:
    """Write an analysis as one HTML file that works offline and prints well.

    Args:
        file: A path, which is replaced only once the report is complete, or a file open for bytes.
        title: By default, the name of the file that was read.
        sweep: Add the table of the fits at other thresholds.
        **view: `network` ("full" or "reduced") for the charts; `overlay` ("binned", "raw" or "tail");
            `limit_law`; `story`, a window to explain, counted from 1; `checks`, for a referee's questions.

    Raises:
        InputError: If an option is not one of these, or the file cannot be written.
    """
    # Imported here, so that the library starts without Plotly.
    from pa_engine.render.report.document import report_html, save_report
    from pa_engine.render.report.sections import Contents

    if unknown := sorted(view.keys() - vars(View()).keys()):
        raise InputError(f'A report has no option "{unknown[0]}". Settings go to analyze.')
    save_report(report_html(Contents(analysis, None, DEFAULTS.changed(**view).view, sweep), title), file)
