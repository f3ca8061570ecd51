"""How does the model work?"""

from pa_engine.dashboard.learn import frame
from pa_engine.dashboard.learn.experiments import find, grow, law, spot
from pa_engine.dashboard.learn.mystery import mystery
from pa_engine.dashboard.rerun import current_learner

BODIES = {"grow": grow, "law": law, "find": find, "spot": spot, "mystery": mystery}

learner = current_learner()
frame.show_opening(learner)
BODIES[learner.lesson.name](learner)
frame.show_formula(learner)
