"""Moved to `network.numbering`."""

from pa_engine.network.numbering import number_by_appearance as number_by_appearance
