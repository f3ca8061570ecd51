"""What can be learnt without the history, and how heavy are the tails?"""

from pa_engine.dashboard.sections import show_sections
from pa_engine.outline.sections import about, answer, degrees

show_sections(
    answer.page_title("Snapshot", "What do the final degrees tell, without the history?"),
    degrees.snapshot,
    degrees.tails,
    about.terms("δ", "Snapshot", "MLE", "Tail exponent", "Envelope", "Misfit", "Limit law"),
)
