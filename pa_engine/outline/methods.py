"""A methods paragraph to adapt for a paper, and the works that it cites. It names no account."""

from pa_engine.analysis.results import Results
from pa_engine.checks.change_points import FEWEST_EDGES
from pa_engine.outline.numbers import when
from pa_engine.runtime.version import __version__
from pa_engine.settings import EDGES_PER_SPAN
from pa_engine.stats import BLOCKS
from pa_engine.stats.rank_envelope import LEVEL, RUNS_TO_TEST
from pa_engine.words import counted, listed

PAPER = (
    "Wan, P., Wang, T., Davis, R. A. and Resnick, S. I. (2017). Fitting the linear preferential attachment model. "
    "Electronic Journal of Statistics, 11(2), 3738–3780. arXiv:1703.03095."
)
SOFTWARE = f"The pa-engine contributors. pa-engine, version {__version__}. Computer software."

BIBTEX = f"""@article{{wan2017fitting,
  author  = {{Wan, Phyllis and Wang, Tiandong and Davis, Richard A. and Resnick, Sidney I.}},
  title   = {{Fitting the linear preferential attachment model}},
  journal = {{Electronic Journal of Statistics}},
  year    = {{2017}},
  volume  = {{11}},
  number  = {{2}},
  pages   = {{3738--3780}}
}}
@misc{{pa-engine,
  author = {{{{The pa-engine contributors}}}},
  title  = {{pa-engine}},
  note   = {{Computer software, version {__version__}}}
}}"""

_OTHER_WORKS = {
    "Bollobás": (
        "Bollobás, B., Borgs, C., Chayes, J. and Riordan, O. (2003). Directed scale-free graphs. Proceedings of the "
        "Fourteenth Annual ACM-SIAM Symposium on Discrete Algorithms, 132–139."
    ),
    "Myllymäki": (
        "Myllymäki, M., Mrkvička, T., Grabarnik, P., Seijo, H. and Hahn, U. (2017). Global envelope tests for spatial "
        "processes. Journal of the Royal Statistical Society, Series B, 79(2), 381–404."
    ),
}


def methods(results: Results) -> str:
    """What was done to this network with these settings, and nothing that was not."""
    estimation = _likelihood(results) if results.full.has_history else _snapshot(results)
    sentences = [
        *_data(results),
        "We fitted the directed linear preferential attachment model (Bollobás et al., 2003), in which a known node "
        "is chosen in proportion to its in-degree plus δ_in as a recipient, and to its out-degree plus δ_out as a "
        "sender.",
        *estimation,
        *_broadcasts(results),
        *_test(results),
        "The estimates describe an association between degree and new edges, not a cause.",
        f"We used pa-engine {__version__}.",
    ]
    return " ".join(sentences)


def further_references(paragraph: str) -> list[str]:
    """The works that a methods paragraph cites besides `PAPER` and `SOFTWARE`."""
    return [work for author, work in _OTHER_WORKS.items() if author in paragraph]


def _data(results: Results) -> list[str]:
    network, settings, full = results.network, results.settings, results.full
    order = {"time": "ordered by time", "file": "taken in the order of their rows", "unknown": "in no known order"}
    said = [f"The data are {counted(network.edges, 'directed edge')} among {counted(network.nodes, 'node')}, "]
    said[0] += f"{order[network.order]}."
    if (reading := results.original.reading) is not None and reading.skipped_rows:
        said.append(f"We skipped {counted(reading.skipped_rows, 'unusable row')}.")
    if network.ties == "shuffled":
        said.append("Edges of equal time were put in random order, and the intervals span several such orders.")
    filters = {"repeated edges from one node to another": settings.first_contacts, "loops": settings.no_loops}
    if left_out := [what for what, chosen in filters.items() if chosen]:
        said.append(f"We left out {listed(left_out)}, which left {counted(full.network.edges, 'edge')}.")
    if (scored := full.period.stop - full.period.start) < full.network.edges:
        start, end = (
            when(full.windows["start"].iloc[0], network.order),
            when(full.windows["end"].iloc[-1], network.order),
        )
        said.append(
            f"We scored the {counted(scored, 'edge')} from {start} to {end}; earlier ones counted toward the degrees."
        )
    return said


def _likelihood(results: Results) -> list[str]:
    full = results.full
    said = [
        "We estimated both offsets and the probabilities of the five scenarios by maximum likelihood over the "
        "history (Wan et al., 2017).",
        "The 95% intervals are profile-likelihood intervals for δ and continuity-corrected Wilson intervals for the "
        "probabilities. To allow for bursts of activity, each was widened by the slow variation among the sums over "
        f"{BLOCKS} consecutive blocks of steps, with Student's t, and is never narrower than under the model.",
    ]
    if len(full.windows) > 1:
        said.append(
            f"We repeated the fit in consecutive windows of {counted(full.window, 'edge')}, the last taking the "
            "remainder, with degrees counted over the whole history."
        )
    if full.can_show_changes:
        said.append(
            "We sought change points in each δ by binary segmentation with a score statistic, calibrated by "
            f"permuting blocks of steps, in stretches of at least {FEWEST_EDGES:,} edges."
        )
    return said


def _snapshot(results: Results) -> list[str]:
    said = [
        "Without a history, we used the snapshot estimator of Wan et al. (2017), which takes the final degrees "
        "alone and assumes that nodes arrive one at a time and at a steady rate."
    ]
    if any(estimate.low <= estimate.high for estimate in results.full.snapshot.estimates.values()):
        said.append("Its 95% intervals are percentiles of a parametric bootstrap, and hold only under the model.")
    return said


def _broadcasts(results: Results) -> list[str]:
    if (reduced := results.reduced) is None:
        return []
    settings, accounts = results.settings, results.broadcasts.accounts
    span = (
        counted(settings.span, "minute") if results.network.dated else counted(settings.span * EDGES_PER_SPAN, "edge")
    )
    act = (
        f"sent at least {settings.threshold:,} consecutive edges"
        if settings.detector == "runs"
        else f"reached at least {settings.threshold:,} distinct recipients within {span}"
    )
    flagged = int(accounts["flagged"].sum())
    said = [f"We flagged as a broadcaster any node that {act}, and found {f'{flagged:,}' if flagged else 'none'}."]
    if results.warnings.mailbox_owner is not None:
        said.append("The owner of the mailbox was exempt.")
    if settings.keep:
        said.append(f"We chose to keep the edges of {counted(len(settings.keep), 'node')}, flagged or not.")
    if settings.drop:
        said.append(f"We chose to drop all edges sent by {counted(len(settings.drop), 'node')}, flagged or not.")
    if results.removes_edges:
        what = "the edges in the broadcasters' bursts" if settings.remove == "bursts" else "the broadcasters' edges"
        removing = f"Removing {what if flagged else 'these'}, and the nodes left without an edge,"
        size = f"{counted(reduced.network.edges, 'edge')} and {counted(reduced.network.nodes, 'node')}"
        said.append(
            f"{removing} gave a reduced network of {size}, which we fitted in the same way."
            if reduced.network.edges
            else f"{removing} left nothing."
        )
        said.append(f"The conclusions are about the {results.subject.name} network.")
    return said


def _test(results: Results) -> list[str]:
    tested = results.subject.envelope()
    if tested is None or tested.runs < RUNS_TO_TEST:
        return ["The fit was not tested."]
    return [
        f"We compared the in- and the out-degrees, in logarithmic bins, with those of {tested.runs:,} networks "
        f"simulated from the fitted model (seed {results.settings.seed}), by a global envelope test on extreme rank "
        f"length (Myllymäki et al., 2017) at the {100 * LEVEL:g}% level for each. As the parameters were fitted, its "
        "p-values are approximate.",
        "Misfit is the mean absolute difference, in log₁₀, between the observed and the median simulated share of "
        "nodes of degree k or more, for k = 1, 2, 4, … up to the tenth-largest degree.",
    ]
