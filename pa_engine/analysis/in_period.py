"""The counts of a period alone, so that a finding about it does not quote the whole history's."""

import numpy as np

from pa_engine.checks import Broadcasts
from pa_engine.models import Tables
from pa_engine.network import Network, Period
from pa_engine.network.kinds import KINDS
from pa_engine.stats import DegreeTable


def degrees_gained(network: Network, period: Period) -> Tables:
    """The degrees that the period's own edges give, among the nodes that have one of them."""
    ends = [network.sources[period.start : period.stop], network.targets[period.start : period.stop]]
    made, received = (np.bincount(each, minlength=network.nodes) for each in ends)
    gains, active = {"out": made, "in": received, "all": made + received}, made + received > 0
    own_pools = KINDS[network.kind].own_pools
    return {side: DegreeTable.of(gains[side][gains[side] > 0 if own_pools else active]) for side in network.sides}


def broadcasts_during(network: Network, broadcasts: Broadcasts, period: Period) -> Broadcasts:
    """The bursts that reach into a period, and their senders, with `largest_burst`, `sent` and `share` for it alone."""
    bursts, accounts = broadcasts.bursts, broadcasts.accounts
    bursts = bursts[(bursts["last_edge"] >= period.start) & (bursts["first_edge"] < period.stop)]
    accounts = accounts[accounts["node"].isin(bursts["node"])]
    made = np.bincount(network.sources[period.start : period.stop], minlength=network.nodes)
    sent = made[network.numbers(accounts["node"].tolist())]
    largest = accounts["node"].map(bursts.groupby("node")["size"].max())
    share = sent / max(period.stop - period.start, 1)
    return Broadcasts(accounts.assign(largest_burst=largest, sent=sent, share=share), bursts)
