"""What a lesson's present settings show, in words."""

import math

from pa_engine.analysis.results import Results
from pa_engine.lessons.networks import BOT, TALK
from pa_engine.models import Parameters
from pa_engine.network import Side
from pa_engine.outline.blocks import Finding
from pa_engine.outline.numbers import percent, with_interval
from pa_engine.words import counted


def tail_title(parameters: Parameters, side: Side, largest: int) -> str:
    """One side's exponent, and its record."""
    exponent = parameters.tail_exponent(side)
    tail = "no power law" if math.isinf(exponent) else f"tail exponent {exponent:.2f}"
    return f"{'Received' if side == 'in' else 'Sent'}: {tail}. The top account has {counted(largest, 'message')}"


def threshold_findings(results: Results, size: int) -> list[Finding]:
    """Whether the threshold catches a bot of `size` messages, whom else it flags, and what that does to δ_in."""
    accounts, threshold = results.broadcasts.accounts, results.settings.threshold
    people = accounts[accounts["node"] != BOT]
    if size == 0:
        bot = "No bot yet", "Plant a broadcast with the first slider."
    elif len(people) < len(accounts):
        bot = "Caught", f"Its run of {size:,} reaches the threshold of {threshold:,}."
    else:
        bot = "It slips through", f"Its run of {size:,} is short of the threshold of {threshold:,}."
    if people.empty:
        others = "None flagged", f"No one else sent {threshold:,} messages in a row."
    else:
        share = percent(people["share"].sum())
        others = f"{len(people):,} wrongly flagged", f"Their runs were luck, and {share} of all messages go with them."
    full, reduced = (results.parts[place].fit()["delta_in"] for place in (0, -1))
    return [
        Finding("The bot", *bot),
        Finding("Ordinary accounts", *others),
        Finding(
            "δ_in without the flagged accounts",
            with_interval(reduced),
            f"The truth is {TALK.delta_in:g}. With every message in, it is {with_interval(full)}.",
        ),
    ]
