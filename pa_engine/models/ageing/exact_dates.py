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

    def exact_dates(self, random: np.random.Generator) -> tuple[Floats, Longs]:
        """Random dates within the periods, sorted, and the paper that has each."""
        exact = self.dates + self.spans * random.random(len(self.dates))
        order = np.argsort(exact)
        return exact[order], order

    def cite(self, rule: Attachment, random: np.random.Generator) -> tuple[Longs, Longs, Ints]:
        """With the papers renumbered by random exact dates: their `references` and `given`, and all that they cite."""
        exact, order = self.exact_dates(random)
        references, given = np.minimum(self.references[order], np.arange(len(order))), self.given[order]
        return references, given, draw_citations(exact, references, given, rule, self.repeats, random)


@dataclass(frozen=True, eq=False)
class ExactDates:
    """The papers up to a period's end, and the curve by which they would age at exact dates.

    Attributes:
        earlier: The citations that each of `papers` had made before the period, and `held` those that it had received.
            Both leave out those in `Papers.given`.
    """

    papers: Papers
    steps: AgeSteps
    earlier: Longs
    held: Longs

    @property
    def drawn(self) -> int:
        """How many citations a simulation draws."""
        return int(self.papers.references.sum() - self.earlier.sum())

    def simulate_degrees(self, delta: float, floor: int, random: np.random.Generator) -> Longs:
        """Each paper's citations in the end, starting from those that it really had before the period."""
        papers, rule = self.papers, Attachment(delta, floor, self.steps)
        exact, order = papers.exact_dates(random)

        def cite(references: Longs, degrees: Longs) -> Longs:
            references = np.minimum(references[order], np.arange(len(order)))
            cited = draw_citations(exact, references, degrees, rule, papers.repeats, random)
            return degrees + np.bincount(cited, minlength=len(order))

        degrees = papers.given[order]
        if self.held.any():
            # Of one date's papers the earliest tend to have the most. So real counts go by the ranks of simulated ones.
            simulated, real = cite(self.earlier, degrees), papers.given + self.held
            ranks = np.lexsort((random.random(len(order)), simulated, papers.dates))
            degrees[ranks] = real[np.lexsort((real, papers.dates))]
        return cite(papers.references - self.earlier, degrees)
