"""Who broadcasts, when, and how much does the threshold matter?"""

from pa_engine.dashboard.sections import show_sections
from pa_engine.outline.sections import about, answer, broadcasts

show_sections(
    answer.page_title("Broadcasts", "Who reaches many at once, and what does that do to the fit?"),
    broadcasts.accounts,
    broadcasts.thresholds(),
    about.terms("Run", "Broadcaster", "Fan-out", "Reduced network", "Spike"),
)
