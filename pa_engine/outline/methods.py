"""A methods paragraph to adapt for publication. It names no node."""

from pa_engine.analysis.results import NetworkResults, Results
from pa_engine.checks.spikes import SPIKE_FACTOR
from pa_engine.models.nodes.fitness import Fitness
from pa_engine.models.nodes.forecast import Forecast
from pa_engine.network import delta_name
from pa_engine.outline.glossary import SYMBOLS, capital
from pa_engine.outline.numbers import percent
from pa_engine.outline.scope import is_period, span
from pa_engine.runtime.version import __version__
from pa_engine.settings import EDGES_PER_SPAN
from pa_engine.stats import BLOCKS
from pa_engine.stats.rank_envelope import LEVEL
from pa_engine.words import counted, listed


def methods(results: Results) -> str:
    """What was done to this network with these settings, and nothing that was not."""
    full = results.full
    sentences = [
        *_data(results),
        *_model(full),
        *(
            [*_likelihood(full), *_intervals(full), *_course(full), *_lean(results)]
            if full.has_history
            else _snapshot(full)
        ),
        *_broadcasts(results),
        *_removal(results),
        *_test(results),
        *_nodes(results),
        f"The estimates describe an association between degree and new {results.words.edge.many}, not a cause.",
        f"We used pa-engine {__version__}.",
    ]
    return " ".join(sentences)


def _data(results: Results) -> list[str]:
    network, settings, full = results.network, results.settings, results.full
    node, edge = results.words.node, results.words.edge
    order = {"time": "ordered by time", "file": "taken in the order of their rows", "unknown": "in no known order"}
    said = [
        f"The {'simulated ' * results.about.simulated}data are {edge.count(network.edges)} among "
        f"{node.count(network.nodes)}, {order[network.order]}, which we treated as "
        f"{'an' if network.kind == 'undirected' else 'a'} {network.kind} network."
    ]
    if (reading := results.original.reading) is not None:
        if reading.skipped_rows:
            said.append(f"We skipped {counted(reading.skipped_rows, 'unusable row')}.")
        if reading.undated_nodes:
            said.append(f"We took {node.count(reading.undated_nodes)} with no date to be born when first seen.")
        if reading.undated_edges:
            said.append(f"We left out {edge.count(reading.undated_edges)} with no date at either end.")
    if left_out := ["repeats of a pair"] * settings.first_contacts + ["loops"] * settings.no_loops:
        said.append(f"We left out {listed(left_out)}, which left {edge.count(full.network.edges)}.")
    if is_period(full):
        scored = edge.count(full.period.stop - full.period.start)
        said.append(f"We scored the {scored} {span(full)}; earlier ones counted toward the degrees.")
    return said


def _model(part: NetworkResults) -> list[str]:
    words, fit = part.words, part.fit()
    node = words.node
    if words.kind == "directed":
        return [
            "We fitted the directed linear preferential attachment model (Bollobás et al., 2003), in which a known "
            f"{node} is chosen in proportion to its in-degree plus δ_in as {words['in'].role.a}, and to its out-degree "
            f"plus δ_out as {words['out'].role.a}."
        ]
    if words.kind == "citation":
        aged = ", times a factor for its age" * (fit.ageing is not None)
        said = [
            f"We fitted Price's (1976) model, in which {node.a} is cited in proportion "
            f"to its in-degree plus δ_in{aged}."
        ]
    elif words.kind == "undirected":
        said = [
            f"We fitted a linear preferential attachment model, in which each end of {words.edge.a} falls on a known "
            f"{node} in proportion to its degree plus δ; δ = 0 is the rule of Barabási and Albert (1999)."
        ]
    else:
        said = [
            "We fitted a linear preferential attachment model with a pool for each mode, in which a known "
            f"{words['in'].node} is chosen in proportion to its degree plus δ_in, and a known {words['out'].node} to "
            "its degree plus δ_out."
        ]
    for side, floor in fit.floors.items():
        if floor:
            said.append(
                f"As {words[side].node.many} join with a degree of {floor:,} or more, "
                f"{SYMBOLS[delta_name(side)]} could "
                f"go down to −{floor:,}, and the few below that degree were counted as having it."
            )
    if fit.no_repeats:
        said.append(
            f"As pairs hardly ever repeat, {node.a} could not choose itself or a partner that it "
            "had, by Efron's rule within a moment."
        )
    return said


def _likelihood(part: NetworkResults) -> list[str]:
    words, fit = part.words, part.fit()
    what = "both offsets" if len(part.sides) > 1 else "the offset"
    what += " and the probabilities of the five scenarios" * ("alpha" in fit.estimates and part.network.moments is None)
    said = [f"We estimated {what} by maximum likelihood over the history, following Wan et al. (2017)."]
    if part.network.moments is not None:
        together = "that share a time" if part.network.by_moments else "that a newcomer brought in consecutive rows"
        said.append(
            f"{capital(words.edge.many)} {together} formed one moment of no known order, "
            "and we scored only the choices of "
            f"{words.node.many} that existed before their moment."
        )
        if part.network.by_moments and (fit.no_repeats or fit.ageing is not None):
            said.append("Where an order within a moment was needed, it was a shuffle with a fixed seed.")
        if "alpha" in fit.estimates:
            said.append("The intervals of the five scenarios' probabilities span the orders that the moments allow.")
    if (ageing := fit.ageing) is not None:
        said.append(
            "The factor for age was constant within bins of age, eight to an octave, and "
            "estimated jointly with δ_in, whose "
            "interval allows for it. The half-life is the time from its peak until the "
            "nearest falling curve reaches half."
        )
        if ageing.uncorrected is not None:
            said.append(
                "As the dates are coarse, we removed δ_in's bias by simulating the fit, "
                "coarsening it alike and refitting."
            )
    return said


def _intervals(part: NetworkResults) -> list[str]:
    shares = ", and continuity-corrected Wilson intervals for the probabilities" * ("alpha" in part.fit().estimates)
    return [
        f"The 95% intervals are profile-likelihood intervals for δ{shares}.",
        "To allow for bursts of activity, each was widened by the slow variation among the sums over "
        f"{BLOCKS} consecutive blocks of steps, with Student's t, and is never narrower than under the model.",
        "As bursts multiply δ, its upper limit was also stretched on the log scale, by at most a factor of two.",
    ]


def _course(part: NetworkResults) -> list[str]:
    said = []
    if len(part.windows) > 1:
        cut = (
            "the last taking the remainder" if part.network.moments is None else "or more, so that none splits a moment"
        )
        said.append(
            f"We repeated the fit in consecutive windows of {part.words.edge.count(part.window)}, {cut}, with degrees "
            "counted over the whole history."
        )
    if part.can_show_changes:
        said.append(
            "We sought change points in δ over the whole history: by binary segmentation with a score statistic, "
            "calibrated by permuting blocks of steps, and then for shorter steps in "
            "each remaining stretch, each tested "
            "against the variation around it."
        )
    if part.spikes:
        said.append(f"A spike is a stretch whose δ is at least {SPIKE_FACTOR} times the median over the history.")
    return said


def _lean(results: Results) -> list[str]:
    nodes = results.words.chosen.node.many
    said = [f"We fitted δ again to the choices among the {nodes} that had been chosen before."]
    if results.lean is not None and results.lean.alone.known:
        said.append(
            "The lean left once recency or age is counted is the mean slope of log weight on log degree in a model "
            "with that factor, over the slope without it; those weights are products of binned factors, fitted by "
            "penalised maximum likelihood."
        )
    return said


def _snapshot(part: NetworkResults) -> list[str]:
    nodes = part.words.node.many
    if part.words.kind == "directed":
        said = [
            "Without a history, we used the snapshot estimator of Wan et al. (2017), which takes the final degrees "
            f"alone and assumes that {nodes} arrive one at a time and at a steady rate."
        ]
    else:
        corrected = ", and corrected its bias by simulation" * bool(getattr(part.snapshot, "corrections", None))
        said = [
            "Without a history, we solved for the δ at which the final degrees meet the likelihood equation that holds "
            f"if {nodes} arrive at a steady rate{corrected}."
        ]
    if any(estimate.low <= estimate.high for estimate in part.snapshot.estimates.values()):
        wilson = " Those of the probabilities are at least Wilson's." * ("alpha" in part.snapshot.estimates)
        said.append(
            "The 95% intervals come from a parametric bootstrap of "
            f"{counted(part.runs, 'network')}, and hold only under "
            "the model. Each limit is the wider of the bias-corrected percentile and the refits' quantile reflected "
            f"about the estimate on the square-root scale.{wilson}"
        )
    return said


def _broadcasts(results: Results) -> list[str]:
    if not results.can_find_broadcasts:
        return []
    if results.network.reduced:
        return ["Broadcasters had been removed beforehand, and we did not search again."]
    settings, words = results.settings, results.words
    within = (
        counted(settings.span, "minute") if results.network.dated else words.edge.count(settings.span * EDGES_PER_SPAN)
    )
    act = (
        f"{words['out'].did} at least {settings.threshold:,} consecutive {words.edge.many}"
        if settings.detector == "runs"
        else f"reached at least {settings.threshold:,} distinct {words['in'].role.many} within {within}"
    )
    flagged = int(results.broadcasts.accounts["flagged"].sum())
    said = [
        f"We flagged as a broadcaster any {words.node} that {act}, and found {f'{flagged:,}' if flagged else 'none'}."
    ]
    if results.warnings.mailbox_owner is not None:
        said.append(f"The one {words.node} that is on nearly all {words.edge.many} was exempt.")
    if settings.keep:
        said.append(
            f"We chose to keep the {words.edge.many} of {words.node.count(len(settings.keep))}, flagged or not."
        )
    return said


def _removal(results: Results) -> list[str]:
    settings, node, edge = results.settings, results.words.node, results.words.edge
    said = [f"We chose to drop the {edge.many} of {node.count(len(settings.drop))}."] * bool(settings.drop)
    if (reduced := results.reduced) is None or not results.removes_edges:
        return said
    what = (
        f"the {edge.many} in the broadcasters' bursts"
        if settings.remove == "bursts"
        else f"the broadcasters' {edge.many}"
    )
    if not (results.broadcasts.accounts["flagged"] & results.broadcasts.accounts["removed"]).any():
        what = "these"
    elif settings.drop:
        what = f"these and {what}"
    removing = f"Removing {what}, and the {node.many} left without any,"
    size = f"{edge.count(reduced.network.edges)} and {node.count(reduced.network.nodes)}"
    fitted = f"{removing} gave a reduced network of {size}, which we fitted in the same way."
    outcome = fitted if reduced.network.edges else f"{removing} left nothing."
    return [*said, outcome, f"The conclusions are about the {results.subject.name} network."]


def _test(results: Results) -> list[str]:
    subject = results.subject
    tested = subject.envelope()
    if tested is None or not tested.is_test:
        return ["The fit was not tested."]
    degrees = listed([results.words[side].degree.many for side in subject.sides])
    said = [
        f"We compared the {degrees}, in logarithmic bins, with those of {tested.runs:,} networks "
        f"simulated from the fitted model (seed {results.settings.seed}), by a global envelope test on extreme rank "
        f"length (Myllymäki et al., 2017) at the {100 * LEVEL:g}% "
        f"level{' for each' * (len(subject.sides) > 1)}. As the "
        "parameters were fitted, its p-values are approximate."
    ]
    if tested.fit.ageing is not None and tested.fit.ageing.exact is not None:
        said.append(
            f"The simulations kept each {results.words.node}'s date and number of references, gave it a random exact "
            f"date within that period, and drew {percent(tested.drawn or 0)} of the {results.words.edge.many}."
        )
    elif tested.drawn is not None:
        said.append(
            "The simulations replayed the observed arrivals and moments, and drew only the scored choices, "
            f"{percent(tested.drawn)} of the ends."
        )
    return [
        *said,
        "Misfit is the mean absolute difference, in log₁₀, between the observed and the median simulated share of "
        f"{results.words.node.many} of degree k or more, for k = 1, 2, 4, … up to the tenth-largest degree.",
    ]


def _nodes(results: Results) -> list[str]:
    said = []
    if isinstance(results.fitness, Fitness):
        said.append(
            f"To estimate fitness, we multiplied each {results.words[results.fitness.side].node}'s weight by a factor "
            "from a gamma law of mean 1, whose variance we fitted by marginal likelihood, with counts discounted for "
            f"bursts{' and the ageing curve refitted' * results.fitness.aged}."
        )
    if isinstance(results.forecast, Forecast):
        said.append(
            "The forecast used the best of degree, the last horizon's count, and a multinomial regression on degree, "
            f"age and recent counts, as judged by a backtest over {counted(results.forecast.tested, 'horizon')}."
        )
    return said
