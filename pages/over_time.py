"""Is the mechanism steady?"""

from pa_engine.dashboard.sections import show_sections
from pa_engine.outline.sections import about, answer, over_time

show_sections(answer.page_title("Over time", "Did the network always grow in the same way?"), answer.cautions)
show_sections(over_time.course)
show_sections(
    over_time.story,
    over_time.stretches,
    over_time.shares,
    about.terms("δ", "Window", "Moment", "Spike", "Change point", "Interval"),
)
