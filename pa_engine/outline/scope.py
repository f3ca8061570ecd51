"""Which network, and which of its edges, a sentence is about."""

import numpy as np

from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.analysis.vocabulary import Vocabulary
from pa_engine.network import whole
from pa_engine.network.kinds import KINDS
from pa_engine.outline.numbers import during
from pa_engine.words import listed


def called(part: NetworkResults) -> str:
    """As in "reduced network". A kind that has no broadcasts is not called full: "citation network"."""
    kind = part.network.kind
    return f"{part.name if part.name == 'reduced' or KINDS[kind].broadcasts else kind} network"


def is_period(part: NetworkResults) -> bool:
    """Whether only some of the history is scored."""
    return part.period != whole(part.network)


def where(part: NetworkResults) -> str:
    """As in "the reduced network" and "this period of the full network"."""
    return f"{'this period of ' * is_period(part)}the {called(part)}"


def span(part: NetworkResults) -> str:
    """As in "from 1 Jan 2023 to 31 Dec 2023". The period must hold an edge."""
    start, end = part.network.times_at(np.array(part.period) - [0, 1])
    return during(start, end, part.network.order)


def scope(results: Results) -> str:
    """What the settings leave out of both networks, or out of the fit. Empty if nothing."""
    settings, full, edge, said = results.settings, results.full, results.words.edge, []
    left_out = ["repeated pairs"] * settings.first_contacts + ["loops"] * settings.no_loops
    if left_out:
        said.append(f"Of the data's {edge.count(results.network.edges)}, {listed(left_out)} are left out.")
    if is_period(full):
        scored = full.period.stop - full.period.start
        said.append(
            f"Only the {edge.count(scored)} {span(full)} {'is' if scored == 1 else 'are'} scored; "
            "degrees count all up to then."
        )
    return " ".join(said)


def no_order(words: Vocabulary) -> str:
    """Why there is no history."""
    return f"The rows have no times, so the order in which the {words.edge.many} came is unknown."
