"""The ladder on six real networks, as the tables of docs/models.md: `python -m verification.ladder`.

PA_ENGINE_TEST_DATA names the folder of networks. Those that `lifecycle` was designed on and those that judge it are
reported and checked apart. The exit status is 1 if a claim of that page fails.
"""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pa_engine import compare_models
from pa_engine.checks.broadcasts.accounts import remove_broadcasters
from pa_engine.io.files import read
from verification.checks import print_table

DESIGNED_ON = {
    "Greek Wikipedia talk": "wiki_talk/wiki_talk_el.txt",
    "Latvian Wikipedia talk": "wiki_talk/out.wiki_talk_lv",
    "CollegeMsg": "temporal/CollegeMsg.txt.gz",
}
JUDGED_ON = {
    "email-Eu-core": "temporal/email-Eu-core-temporal.txt.gz",
    "Bitcoin OTC": "temporal/soc-sign-bitcoinotc.csv.gz",
    "ICWSM mentions": "temporal/icwsm_mention.edges.gz",
}
GROUPS = {"designed on": DESIGNED_ON, "judged on": JUDGED_ON}
MOST_MISFIT, LEAST_GAIN = 0.25, 1.8  # the design's goals: a share of the paper's median misfit; nats a choice


@dataclass(frozen=True)
class Claim:
    """A figure and its limit. One that is not `claimed` is shown against the limit, and cannot fail."""

    value: float
    limit: float
    at_least: bool
    claimed: bool = True

    @property
    def holds(self) -> bool:
        return self.value >= self.limit if self.at_least else self.value <= self.limit

    @property
    def passes(self) -> bool:
        return self.holds or not self.claimed

    def __str__(self) -> str:
        mark = "" if self.holds else " **missed**" if self.claimed else " (not met, and not claimed)"
        return f"{self.value:.2f} ({'≥' if self.at_least else '≤'} {self.limit:g}){mark}"


def measure(folder: Path, seed: int = 0) -> pd.DataFrame:
    """The summary of each reduced network, by network, model and side."""
    summaries = {
        name: compare_models(remove_broadcasters(read(folder / file)), seed=seed).summary
        for name, file in (DESIGNED_ON | JUDGED_ON).items()
    }
    return pd.concat(summaries, names=["network"])


def medians(results: pd.DataFrame) -> pd.DataFrame:
    """Each model's median `misfit` and `gain`, over networks and sides."""
    return results.groupby("model", sort=False)[["misfit", "gain"]].median()


def claims(results: pd.DataFrame, group: str) -> dict[str, object]:
    """What docs/models.md says of one group. The design's goals are claimed only where the design was done."""
    middle, designed = medians(results.loc[list(GROUPS[group])]), GROUPS[group] is DESIGNED_ON
    misfits, gains = middle["misfit"], middle["gain"]
    return {
        "networks": group,
        "misfit, `lifecycle` / `paper`": Claim(misfits["lifecycle"] / misfits["paper"], MOST_MISFIT, False, designed),
        "gain, `lifecycle`": Claim(gains["lifecycle"], LEAST_GAIN, True, designed),
        "misfit, `lifecycle` / `recency`": Claim(misfits["lifecycle"] / misfits["recency"], 1, False),
        "gain, `lifecycle` / `recency`": Claim(gains["lifecycle"] / gains["recency"], 0.9, True),
        "misfit, `free` / `paper`": Claim(misfits["free"] / misfits["paper"], 0.5, False),
    }


def markdown(results: pd.DataFrame, score: str, models: list[str]) -> str:
    """One score's table, with each cell as in / out."""
    places = 3 if score == "misfit" else 2
    rows = [[score, *(f"`{model}`" for model in models)], ["---"] * (len(models) + 1)]
    for group, names in GROUPS.items():
        for name in names:
            cells = (results[score].xs((name, model), level=("network", "model")) for model in models)
            rows.append([name, *(" / ".join(f"{value:z.2f}" for value in cell) for cell in cells)])
        middle = medians(results.loc[list(names)])[score]
        rows.append([f"**median, {group}**", *(f"{middle[model]:.{places}f}" for model in models)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> int:
    if not (folder := os.environ.get("PA_ENGINE_TEST_DATA")):
        print("Set PA_ENGINE_TEST_DATA to the folder of real networks.", file=sys.stderr)
        return 2
    results = measure(Path(folder))
    models = medians(results).index.tolist()
    print(markdown(results, "misfit", models), markdown(results, "gain", models[2:]), sep="\n\n")
    return 0 if print_table("Medians", (claims(results, group) for group in GROUPS)) else 1


if __name__ == "__main__":
    sys.exit(main())
