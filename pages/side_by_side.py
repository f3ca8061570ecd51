"""Do these networks, or these periods, grow differently?"""

from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.sections import show_sections
from pa_engine.dashboard.side_by_side import show_side_by_side
from pa_engine.outline.sections import answer

show_sections(answer.page_title("Side by side", "Do these networks, or these periods, grow differently?"))
show_side_by_side(current())
