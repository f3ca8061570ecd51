"""Citations among papers whose dates are coarse, simulated at exact dates within their periods."""

from dataclasses import dataclass

import numpy as np

from pa_engine.models.linear.simulate_choices import AgeSteps, Attachment
from pa_engine.models.linear.simulate_kinds import draw_citations
from pa_engine.runtime.kernels import Floats, Ints, Longs


@dataclass(frozen=True, eq=False)
class Papers:
    """The papers up to the end of a period, oldest first.

    Attributes:
        spans: How long after its date a paper may really have come.
        references: Leaves out the citation by which a paper with a guessed date was first seen, which is in `given`.
        since: The period's first time.
    """

    dates: Floats
    spans: Floats
    references: Longs
    given: Longs
    since: float
    repeats: bool

    def cite(self, rule: Attachment, random: np.random.Generator) -> tuple[Longs, Longs, Ints]:
        """With the papers renumbered by random exact dates: their `references` and `given`, and all that they cite."""
        exact = self.dates + self.spans * random.random(len(self.dates))
        order = np.argsort(exact)
        references, given = np.minimum(self.references[order], np.arange(len(order))), self.given[order]
        return references, given, draw_citations(exact[order], references, given, rule, self.repeats, random)


@dataclass(frozen=True, eq=False)
class ExactDates:
    """The papers of a whole history, and the curve by which they would age at exact dates."""

    papers: Papers
    steps: AgeSteps

    def simulate_degrees(self, delta: float, floor: int, random: np.random.Generator) -> Longs:
        """Each paper's citations in the end."""
        _, given, cited = self.papers.cite(Attachment(delta, floor, self.steps), random)
        return given + np.bincount(cited, minlength=len(given))
