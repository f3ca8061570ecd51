"""A side's choices as its kind's model sees them: for citations, weighted by an ageing curve that is fitted here."""

from dataclasses import dataclass, replace

from pa_engine.models.ageing.clock import Clock
from pa_engine.models.ageing.coarse_dates import bias_of_coarse_dates
from pa_engine.models.ageing.curve import Ageing
from pa_engine.models.ageing.exposure import Citations
from pa_engine.models.ageing.likelihood import maximise
from pa_engine.models.choices import Choices
from pa_engine.models.history import history_of
from pa_engine.models.moments import at_moments
from pa_engine.network import Network, Period, Side, whole
from pa_engine.network.kinds import KINDS

_KEPT_PERIODS = 2


@dataclass(frozen=True, eq=False)
class Aged:
    """A period's ageing curve, and the choices under it. Outside the period the choices take no account of age."""

    ageing: Ageing
    choices: Choices


def choices_of(network: Network, side: Side, period: Period | None = None) -> Choices:
    """A side's choices. Where the kind ages, those of `period` are weighted by the curve that is fitted to it."""
    aged = aged_of(network, period or whole(network))
    return history_of(network).sides[side] if aged is None else aged.choices


def aged_of(network: Network, period: Period) -> Aged | None:
    """The ageing of a period; None if the kind does not age, or the period has no choice."""
    if not KINDS[network.kind].ages:
        return None
    history, period = history_of(network), Period(*at_moments(network, period).tolist())
    kept: dict[Period, Aged] = history.derived.get(Aged, {})
    if period in kept or not history.choices("in", *period):
        return kept.get(period)
    clock, ageless = Clock.of(network), history.sides["in"]
    citations = Citations.of(network, clock, period)
    maximum = maximise(citations)
    ageing = Ageing.of(citations, maximum, clock, ageless.estimate(*period))
    choices = replace(ageless, pools=maximum.exposure.means, inflation=maximum.inflation)
    if (coarse := bias_of_coarse_dates(network, clock, citations, maximum, ageing, choices)) is not None:
        bias, exact = coarse
        ageing = replace(ageing, half_life=ageing.half_life_spanning(exact.steps))
        ageing = replace(ageing, uncorrected=choices.estimate(*period), exact=exact)
        choices = replace(choices, bias=bias.value, doubt=bias.high - bias.value)
    aged = Aged(ageing, choices)
    history.derived[Aged] = dict([*kept.items(), (period, aged)][-_KEPT_PERIODS:])
    return aged
