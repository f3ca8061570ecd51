"""A network and the order in which it grew: its kind, periods, contacts and pseudonyms."""

from pa_engine.network.graph import Network

__all__ = ["Network"]
