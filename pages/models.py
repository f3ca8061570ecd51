"""Why does it miss, and what fits better?"""

import streamlit as st

from pa_engine.dashboard.sections import show_sections
from pa_engine.outline.sections import about, answer, ladder

show_sections(answer.page_title("Models", "Does the linear model miss? If so, why, and what fits better?"))
# The verdict waits for the simulations, so the curves below it are drawn first.
above = st.container()
show_sections(ladder.curves)
with above:
    show_sections(ladder.verdict)
show_sections(ladder.scores, ladder.close_up, about.provenance)
