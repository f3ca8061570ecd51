"""The estimates as a LaTeX table."""

import math

from pa_engine.analysis.results import Results
from pa_engine.models.fit import PARAMETERS
from pa_engine.network import SIDES
from pa_engine.outline.details import made_with
from pa_engine.outline.glossary import STATUS_REASONS
from pa_engine.outline.numbers import rounded
from pa_engine.outline.tables import main_fits
from pa_engine.stats import Estimate

_SYMBOLS = {name: rf"$\{name}$" for name in PARAMETERS} | {
    f"delta_{side}": rf"$\delta_{{\mathrm{{{side}}}}}$" for side in SIDES
}


def estimates_latex(results: Results) -> str:
    """A `table` of each network's best fit, rounded to its uncertainty. It needs the booktabs package.

    A user's text stands only in a comment, so any engine compiles it.
    """
    fits = main_fits(results)
    names = [name for name in PARAMETERS if any(name in fit.estimates for fit in fits.values())]
    estimates = [_row(_SYMBOLS[name], [_cells(fit[name]) for fit in fits.values()]) for name in names]
    sizes = [
        _row(size.capitalize(), [_spanning(f"{getattr(part.degrees['in'], size):,}") for part in results.parts])
        for size in ("nodes", "edges")
    ]
    body = [
        r"\toprule",
        _row("", [_spanning(heading) for heading in fits]),
        " ".join(rf"\cmidrule(lr){{{2 * place + 2}-{2 * place + 3}}}" for place in range(len(fits))),
        _row("Parameter", [r"Estimate & 95\% interval"] * len(fits)),
        r"\midrule",
        *estimates,
        r"\midrule",
        *sizes,
        r"\bottomrule",
    ]
    lines = [
        "% " + "".join(c if c.isprintable() else " " for c in made_with(results)),
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"  \centering",
        rf"  \caption{{{_caption(results)}}}",
        r"  \label{tab:pa-estimates}",
        r"  \smallskip",
        rf"  \begin{{tabular}}{{l{'rc' * len(fits)}}}",
        *(f"    {line}" for line in body),
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _caption(results: Results) -> str:
    full, settings, model = results.full, results.settings, "the linear preferential attachment model"
    if full.has_history:
        said = [rf"Maximum-likelihood estimates of {model}, with 95\% intervals that allow for bursts of activity."]
    else:
        said = [f"Snapshot estimates of {model}. Their bootstrap intervals hold only if the model does."]
    said += ["Repeated edges are left out."] * settings.first_contacts + ["Loops are left out."] * settings.no_loops
    if full.period.stop - full.period.start < full.network.edges:
        said.append(f"Only edges {full.period.start + 1:,} to {full.period.stop:,} of the full network are scored.")
    if results.removes_edges:
        found = f"found at a threshold of {settings.threshold:,}"
        picked = ", with some accounts kept or dropped by choice" if settings.keep or settings.drop else ""
        said.append(f"The reduced network is without the broadcasts {found}{picked}.")
    if any(changes for part in results.parts for changes in part.change_points.values()):
        changed = (part.name for part in results.parts if any(part.change_points.values()))
        said.append(rf"In the {' and the '.join(changed)} network $\delta$ changes over time, so it is an average.")
    estimates = [estimate for fit in main_fits(results).values() for estimate in fit.estimates.values()]
    if reasons := sorted({STATUS_REASONS[estimate.status] for estimate in estimates if math.isnan(estimate.value)}):
        said.append(f"A dash in place of an estimate: {'; '.join(reasons)}.")
    return " ".join(said)


def _cells(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return "-- & --"
    value, low, high = rounded(estimate, value_digits=2)
    return f"{value} & {'--' if math.isnan(estimate.low) else f'[{low}, {high}]'}".replace("∞", r"$\infty$")


def _spanning(text: str) -> str:
    return rf"\multicolumn{{2}}{{c}}{{{text}}}"


def _row(heading: str, cells: list[str]) -> str:
    return " & ".join([heading, *cells]) + r" \\"
