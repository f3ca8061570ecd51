"""A network and the order in which it grew: its kind, periods, contacts and pseudonyms."""

from pa_engine.network.graph import Network
from pa_engine.network.kinds import SIDES, Side, delta_name
from pa_engine.network.numbering import count_ends
from pa_engine.network.period import Period, find_period, whole

__all__ = ["SIDES", "Network", "Period", "Side", "count_ends", "delta_name", "find_period", "whole"]
