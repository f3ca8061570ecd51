"""Who is chosen more than their popularity explains, and who will be next?"""

from pa_engine.dashboard.sections import show_sections
from pa_engine.outline.sections import about, answer, nodes

show_sections(
    answer.page_title("Nodes", "Who is chosen more than their popularity explains, and who will be next?"),
    nodes.fitness(sortable=True),
    nodes.forecast(sortable=True),
    nodes.one_node,
    about.provenance,
)
