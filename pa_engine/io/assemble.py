"""From a table to a network: the one path that every format, frame and graph takes."""

from dataclasses import replace

from pa_engine.io.history import network_of
from pa_engine.io.reading import ReadAttempt
from pa_engine.io.roles import find_roles
from pa_engine.io.rows import check_first_row, gather, usable_edges
from pa_engine.io.table import Table, matches
from pa_engine.network.graph import Network
from pa_engine.words import quoted


def assemble(table: Table, attempt: ReadAttempt) -> Network:
    """The network in a table, with the record of every choice."""
    roles = find_roles(table, attempt)
    cells = gather(table, roles, attempt)
    if "type" in cells.extras and matches(cells.extra("type"), "(?i)^(undirected|mutual)$").any():
        table = replace(table, undirected=f"the column {quoted(roles.extras['type'].name)}")
    arrays, coded = usable_edges(table, roles, cells, attempt)
    if table.header is None and not roles.time and attempt.options.order != "file":
        check_first_row(table, arrays["source"], arrays["target"], attempt)
    return network_of(arrays, coded, table, roles, attempt, attempt.nodes or cells.edgeless)
