"""The estimates, and networks side by side, as LaTeX tables."""

import math
import re
import unicodedata
from dataclasses import replace

from pa_engine.analysis.contrast import MEASURES, Contrast
from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.network import SIDES
from pa_engine.network.kinds import KINDS
from pa_engine.outline.contrast import contrast_table, origin, verdict
from pa_engine.outline.glossary import STATUS_REASONS, SYMBOLS, capital
from pa_engine.outline.numbers import RAISED, rounded
from pa_engine.outline.provenance import made_with
from pa_engine.outline.scope import called
from pa_engine.outline.tables import main_fits, parameters_in
from pa_engine.runtime.version import __version__
from pa_engine.stats import Estimate

_SYMBOLS = {name: rf"$\{name}$" for name in SYMBOLS} | {
    f"delta_{side}": rf"$\delta_{{\mathrm{{{side}}}}}$" for side in SIDES
}
_ESCAPES = str.maketrans(
    {mark: rf"\{mark}" for mark in "#$%&_{}"} | {mark: rf"{{\ttfamily\char{ord(mark)}}}" for mark in '\\^~<>|"[]'}
)
_SIGNS = str.maketrans(
    {"∞": r"$\infty$", "−": "$-$", "–": "--", "δ": r"$\delta$", "θ": r"$\theta$", "“": "``", "”": "''", "…": r"\dots{}"}
)
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0308\u030a\u030c\u0327", "`'^~=\"rvc", strict=True))
_ACCENTED = re.compile(f"([A-Za-z])([{''.join(_ACCENTS)}])")
_LOWERED = {raised: chr(plain) for plain, raised in RAISED.items()}


def estimates_latex(results: Results) -> str:
    """A `table` of each network's best fit, rounded to its uncertainty. It needs the booktabs package.

    A user's text is escaped, or stands only in a comment if it is not ASCII, so any engine compiles it.
    """
    fits = main_fits(results)
    names, words = parameters_in(fits.values()), results.words
    if not f"{words.node.many}{words.edge.many}".isascii():
        words = Vocabulary.usual(words.kind)
    estimates = [_row(_SYMBOLS[name], [_cells(fit[name]) for fit in fits.values()]) for name in names]
    sizes = [
        _row(capital(noun.many).translate(_ESCAPES), [_spanning(f"{count:,}") for count in counts])
        for noun, counts in (
            (words.node, [_nodes(part) for part in results.parts]),
            (words.edge, [part.period.stop for part in results.parts]),
        )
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
    comment, columns = f"{results.about.title}. {made_with(results)}", f"l{'rc' * len(fits)}"
    return _table(comment, _caption(results, words), "estimates", columns, body)


def contrast_latex(contrast: Contrast) -> str:
    """A `table` of networks side by side. A name in another script gives way to a number, and stands in a comment."""
    names = [each.name for each in contrast.networks]
    plain = {name: name if _is_plain(name) else f"Network {place}" for place, name in enumerate(names, 1)}
    named = replace(
        contrast,
        networks=tuple(replace(each, name=plain[each.name]) for each in contrast.networks),
        differences=contrast.differences.replace({"first": plain, "second": plain}),
        split_from=contrast.split_from if _is_plain(contrast.split_from) else "",
    )
    cells = contrast_table(named)
    body = [r"\toprule", " & ".join(map(_text, cells.columns)) + r" \\", r"\midrule"]
    for first, *rest in cells.itertuples(index=False):
        lines = [cell.partition("\n") for cell in (first, *rest)]
        # The braces keep a name's first character from being read as part of the line break before it.
        body += [_row(f"{{{_text(lines[0][part])}}}", [_text(line[part]) for line in lines[1:]]) for part in (0, 2)]
    caption = " ".join(["Estimates, each over its 95% interval.", origin(named), *verdict(named)])
    comment = f"{', '.join(filter(None, [contrast.split_from, *names]))}. Made with pa-engine {__version__}."
    return _table(comment, _text(caption), "side-by-side", "l" + "c" * len(MEASURES), [*body, r"\bottomrule"])


def _is_plain(name: str) -> bool:
    return _text(name).isascii() and name.isprintable()


def _table(comment: str, caption: str, label: str, columns: str, body: list[str]) -> str:
    lines = [
        "% " + "".join(c if c.isprintable() else " " for c in comment),
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"  \centering",
        rf"  \caption{{{caption}}}",
        rf"  \label{{tab:pa-{label}}}",
        r"  \smallskip",
        rf"  \begin{{tabular}}{{{columns}}}",
        *(f"    {line}" for line in body),
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _caption(results: Results, words: Vocabulary) -> str:
    full, settings, model = results.full, results.settings, "the linear preferential attachment model"
    about, edges = results.about, words.edge.many.translate(_ESCAPES)
    data = about.title.translate(_ESCAPES) if about.title.isascii() and about.title.isprintable() else "the network"
    model += f"{' with ageing' * (full.fit().ageing is not None)} for {data}{' (simulated)' * about.simulated}"
    if full.has_history:
        said = [rf"Maximum-likelihood estimates of {model}, with 95\% intervals that allow for bursts of activity."]
    else:
        said = [f"Snapshot estimates of {model}. Their bootstrap intervals hold only if the model does."]
    said += ["Repeated pairs are left out."] * settings.first_contacts + ["Loops are left out."] * settings.no_loops
    if full.period.stop - full.period.start < full.network.edges:
        said.append(f"Only {edges} {full.period.start + 1:,} to {full.period.stop:,} of the {called(full)} are scored.")
    if results.removes_edges and not results.can_find_broadcasts:
        said.append(f"The reduced network is without the {edges} of nodes that were dropped by choice.")
    elif results.removes_edges:
        found = f"found at a threshold of {settings.threshold:,}"
        picked = ", with some nodes kept or dropped by choice" if settings.keep or settings.drop else ""
        said.append(f"The reduced network is without the broadcasts {found}{picked}.")
    if any(changes for part in results.parts for changes in part.change_points.values()):
        changed = (called(part) for part in results.parts if any(part.change_points.values()))
        said.append(rf"In the {' and the '.join(changed)} $\delta$ changes over time, so it is an average.")
    for part in results.parts:
        if (rejected := part.rejected()) is not None:
            said.append(
                f"The test of fit {'rejects' if rejected else 'does not reject'} the model for the {called(part)}."
            )
    estimates = [estimate for fit in main_fits(results).values() for estimate in fit.estimates.values()]
    if reasons := sorted({STATUS_REASONS[estimate.status] for estimate in estimates if math.isnan(estimate.value)}):
        said.append(f"A dash in place of an estimate: {'; '.join(reasons)}.")
    return " ".join(said)


def _cells(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return "-- & --"
    value, low, high = rounded(estimate, value_digits=2)
    cells = f"{value} & {'--' if math.isnan(estimate.low) else f'[{low}, {high}]'}"
    return _signs(cells)


def _text(plain: str) -> str:
    decomposed = unicodedata.normalize("NFD", plain.translate(_ESCAPES))
    return _signs(_ACCENTED.sub(lambda letter: rf"\{_ACCENTS[letter[2]]}{{{letter[1]}}}", decomposed))


def _signs(cells: str) -> str:
    """The signs that our own sentences and numbers use, as LaTeX."""
    cells = re.sub(r"\s×\s10([⁻⁰¹²³⁴-⁹]+)", lambda power: rf"$\times 10^{{{power[1].translate(_LOWERED)}}}$", cells)
    return cells.translate(_SIGNS)


def _nodes(part: NetworkResults) -> int:
    """The nodes at the end of the period, of both modes where there are two."""
    counts = [table.nodes for table in part.degrees.values()]
    return sum(counts) if KINDS[part.network.kind].own_pools else counts[0]


def _spanning(text: str) -> str:
    return rf"\multicolumn{{2}}{{c}}{{{text}}}"


def _row(heading: str, cells: list[str]) -> str:
    return " & ".join([heading, *cells]) + r" \\"
