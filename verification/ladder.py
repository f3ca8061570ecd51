"""The ladder on six real networks, as the tables of docs/models.md: `python -m verification.ladder`.

PA_ENGINE_TEST_DATA names the folder of networks. The exit status is 1 if no rung meets both targets.
"""

import os
import sys
from pathlib import Path

import pandas as pd

from pa_engine import compare_models
from pa_engine.checks.broadcasts.accounts import remove_broadcasters
from pa_engine.io.files import read

# The rung `lifecycle` was designed on the first three.
NETWORKS = {
    "Greek Wikipedia talk": "wiki_talk/wiki_talk_el.txt",
    "Latvian Wikipedia talk": "wiki_talk/out.wiki_talk_lv",
    "CollegeMsg": "temporal/CollegeMsg.txt.gz",
    "email-Eu-core": "temporal/email-Eu-core-temporal.txt.gz",
    "Bitcoin OTC": "temporal/soc-sign-bitcoinotc.csv.gz",
    "ICWSM mentions": "temporal/icwsm_mention.edges.gz",
}
MOST_MISFIT, LEAST_GAIN = 0.25, 1.8  # a share of the paper's median misfit; nats a choice


def measure(folder: Path, seed: int = 0) -> pd.DataFrame:
    """The summary of each reduced network, by network, model and side."""
    summaries = {
        name: compare_models(remove_broadcasters(read(folder / file)), seed=seed).summary
        for name, file in NETWORKS.items()
    }
    return pd.concat(summaries, names=["network"])


def medians(results: pd.DataFrame) -> pd.DataFrame:
    """Each model's median `misfit` and `gain`, over networks and sides."""
    return results.groupby("model", sort=False)[["misfit", "gain"]].median()


def meeting_both(results: pd.DataFrame) -> list[str]:
    """The models that meet the target for the misfit and that for the gain."""
    middle = medians(results)
    fits = middle["misfit"] <= MOST_MISFIT * middle["misfit"]["paper"]
    return middle.index[fits & (middle["gain"] >= LEAST_GAIN)].tolist()


def markdown(results: pd.DataFrame, score: str, models: list[str]) -> str:
    """One score's table, with each cell as in / out."""
    names, places = list(NETWORKS), 3 if score == "misfit" else 2
    rows = [[score, *(f"`{model}`" for model in models)], ["---"] * (len(models) + 1)]
    for name in names:
        cells = (results[score].xs((name, model), level=("network", "model")) for model in models)
        rows.append([name, *(" / ".join(f"{value:z.2f}" for value in cell) for cell in cells)])
    for label, part in (("first three", names[:3]), ("last three", names[3:]), ("all six", names)):
        rows.append([f"**median, {label}**", *(f"{medians(results.loc[part])[score][m]:.{places}f}" for m in models)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> int:
    if not (folder := os.environ.get("PA_ENGINE_TEST_DATA")):
        print("Set PA_ENGINE_TEST_DATA to the folder of real networks.", file=sys.stderr)
        return 2
    results = measure(Path(folder))
    models, good = medians(results).index.tolist(), meeting_both(results)
    print(markdown(results, "misfit", models), markdown(results, "gain", models[2:]), sep="\n\n")
    print(f"\nAt most {MOST_MISFIT:.0%} of the paper's misfit and a gain of {LEAST_GAIN}: {', '.join(good) or 'none'}")
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
