"""What a chart or a table must say of itself once it has left the page."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from pa_engine.analysis.results import NetworkResults, Results
    from pa_engine.models import Estimator

ESTIMATORS = {"mle": "maximum likelihood", "snapshot": "snapshot estimator"}


@dataclass(frozen=True)
class Origin:
    """Where numbers came from.

    Attributes:
        dataset: The title of the data.
        network: `full` or `reduced`.
        rejected: Whether the test of fit rejects the linear model for that network. None if that is not known.
    """

    dataset: str
    simulated: bool
    network: str
    estimator: str
    rejected: bool | None = None

    @classmethod
    def of(cls, results: Results, part: NetworkResults, estimator: Estimator | None = None) -> Origin:
        """The origin of one network's results, by default those of its best estimator."""
        about, estimator = results.about, estimator or part.estimator
        return cls(about.title, about.simulated, part.name, ESTIMATORS[estimator], part.rejected(estimator))

    def __str__(self) -> str:
        data = f"{self.dataset}{' (simulated)' * self.simulated}, {self.network} network; {self.estimator}."
        return f"Data: {data}{' The test of fit rejects the linear model.' * bool(self.rejected)}"

    def beside(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with this origin in its last columns. A column that it has already stays."""
        columns = {name: value for name, value in vars(self).items() if name != "rejected"}
        columns |= {} if self.rejected is None else {"model_rejected": self.rejected}
        return table.assign(**{name: value for name, value in columns.items() if name not in table})
