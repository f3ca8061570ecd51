"""How does the model work?"""

from pa_engine.dashboard.learn import frame
from pa_engine.dashboard.learn.experiments import find, grow, law, spot
from pa_engine.dashboard.learn.mystery import mystery
from pa_engine.dashboard.rerun import current

BODIES = {"grow": grow, "law": law, "find": find, "spot": spot, "mystery": mystery}

rerun, learner = current(), frame.current_learner()
frame.show_opening(learner)
BODIES[learner.lesson.name](learner)
frame.show_formula(learner)
for name, text in learner.link().items():
    rerun.keep_in_link(name, text)
