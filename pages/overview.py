"""Does preferential attachment describe this network?"""

from pa_engine.dashboard.rerun import current
from pa_engine.dashboard.sections import show_sections
from pa_engine.outline.blocks import Heading, Section
from pa_engine.outline.documents import ANSWER
from pa_engine.outline.sections import about, answer, degrees, over_time

show_sections(
    answer.title,
    *ANSWER,
    answer.ageing,
    over_time.at_a_glance,
    degrees.beside_the_model,
    about.terms("Degree", "Envelope", "p-value", "Misfit", "Limit law"),
    answer.estimates(),
    answer.referee(answered=current().view.checks),
    Section(lambda _: [Heading("Terms")]),
    about.terms(
        "Edge",
        "Preferential attachment",
        "Moment",
        "Half-life",
        "Broadcaster",
        "Run",
        "Reduced network",
        "Spike",
        "Change point",
    ),
    about.provenance,
)
