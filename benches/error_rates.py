"""Measures how often verdicts are wrong, on simulated series with known changes.

Usage: error_rates.py BINARY

Everything is drawn from one seeded generator, so adding or moving a draw changes the whole table.
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A series as the logarithms of its values, run after run, so that a change is an addition.
Series = list[float]


@dataclass(frozen=True)
class Noise:
    # Draws a run's noise, in standard deviations, from the run's number and a draw that is the
    # same for every series of that run.
    draw: Callable[[int, float], float]

    # A coarse timer gives whole milliseconds, on a level of 2 to 20.
    is_coarse: bool = False


@dataclass(frozen=True)
class Sides:
    # The runs that each flag of the command is given.
    runs: dict[str, Sequence[int]]

    # Paired runs are the turns of one A/B run, and say their side and repeat.
    are_paired: bool = False


BINARY = sys.argv[1]
RNG = random.Random(1)

NOISES: dict[str, Noise] = {
    "Normal": Noise(lambda run, shared: RNG.gauss(0, 1)),
    "Skewed": Noise(lambda run, shared: RNG.expovariate(1)),
    "Two modes": Noise(lambda run, shared: RNG.gauss(0, 0.4) + 2 * (RNG.random() < 0.3)),
    "3% outliers": Noise(lambda run, shared: RNG.gauss(0, 0.7) + 5 * (RNG.random() < 0.03)),
    "Drifting": Noise(lambda run, shared: RNG.gauss(0, 1) + run / 120),
    "Moving together": Noise(lambda run, shared: 0.9 * shared + 0.45 * RNG.gauss(0, 1)),
    "Coarse timer": Noise(lambda run, shared: RNG.gauss(0, 1), is_coarse=True),
}

# An A/B run alternates its sides. A nightly one sets the last run against the one before it.
AB_SIDES = Sides({"--base": [0, 3, 4, 7, 8], "--head": [1, 2, 5, 6, 9]})
PAIRED_SIDES = Sides(AB_SIDES.runs, are_paired=True)
NIGHTLY_SIDES = Sides({"--history": range(40), "--base": [40], "--head": [41]})

# In every second report of `compare`, the first few series really change.
REPORTS = 200
SERIES_IN_A_REPORT = 40
CHANGED_SERIES = 8
ALARMS = ("regressed", "improved")

# `history` is given several groups of series. Those of one group have their shared noise in common.
GROUPS = 20
SERIES_IN_A_GROUP = 20
HISTORY_RUNS = 120

# A step counts as found if a change is reported within this many runs of it.
NEAR_ENOUGH = 3


def draw_change() -> float:
    """The logarithm of a change of 5% to 50%, which is a slowdown two times in three."""
    size = math.log1p(RNG.choice([0.05, 0.1, 0.25, 0.5]))
    sign = RNG.choice([1, 1, -1])
    return size * sign


def simulate(noise: Noise, count: int, runs: int) -> list[Series]:
    """Series without a change, each with a spread from run to run of between 1% and 40%."""
    shared = [RNG.gauss(0, 1) for _ in range(runs)]
    spreads = [0.01 * 40 ** RNG.random() for _ in range(count)]

    all_series = []
    for spread in spreads:
        level = math.log(RNG.uniform(2, 20)) if noise.is_coarse else 0
        all_series.append([level + spread * noise.draw(run, shared[run]) for run in range(runs)])
    return all_series


def reading(logarithm: float, noise: Noise) -> float:
    """What the timer shows."""
    value = math.exp(logarithm)
    return max(1, round(value)) if noise.is_coarse else value


def stamp(sides: Sides, flag: str, turn: int, run: int) -> dict[str, Any]:
    """A plain run's commit is its number, so that it can be traced. Pairs have a commit a side."""
    if not sides.are_paired:
        return {"workflow_id": run + 1, "head_sha": str(run)}

    side = flag.removeprefix("--")
    return {
        "workflow_id": 1,
        "head_sha": str(sides.runs[flag][0]),
        "benchmark": {"extra_info": {"side": side, "repeat": str(turn)}},
    }


def records_of(
    all_series: list[Series], noise: Noise, sides: Sides, flag: str
) -> list[dict[str, Any]]:
    """A series' model is its index, so that it can be traced."""
    return [
        {
            **stamp(sides, flag, turn, run),
            "model": {"name": str(index)},
            "metric": {"name": "time", "benchmark_values": [reading(series[run], noise)]},
        }
        for index, series in enumerate(all_series)
        for turn, run in enumerate(sides.runs[flag], start=1)
    ]


def ask(
    subcommand: str, all_series: list[Series], noise: Noise, sides: Sides
) -> list[dict[str, Any]]:
    """Runs the command, and gives what it says of each series, in the order they were given."""
    command = [BINARY, subcommand, "--format=json"]

    with tempfile.TemporaryDirectory() as folder:
        for flag in sides.runs:
            path = Path(folder, f"{flag}.json")
            path.write_text(json.dumps(records_of(all_series, noise, sides, flag)))
            command += [flag, str(path)]
        output = subprocess.run(command, check=True, capture_output=True).stdout

    answers = json.loads(output)["series"]
    return sorted(answers, key=lambda answer: int(answer["model"]))


def percent(outcomes: list[bool]) -> str:
    return f"{100 * sum(outcomes) / len(outcomes):.1f}%"


def judge_report(noise: Noise, sides: Sides, changed: int) -> list[tuple[float, str]]:
    """Simulates one comparison, and gives each series' true change with its verdict."""
    runs = sum(len(side) for side in sides.runs.values())
    all_series = simulate(noise, SERIES_IN_A_REPORT, runs)
    changes = [draw_change() if index < changed else 0 for index in range(SERIES_IN_A_REPORT)]

    for series, change in zip(all_series, changes, strict=True):
        for run in sides.runs["--head"]:
            series[run] += change

    verdicts = [answer["verdict"] for answer in ask("compare", all_series, noise, sides)]
    return list(zip(changes, verdicts, strict=True))


def compare_rates(noise: Noise, sides: Sides) -> str:
    """False alarms by series, false alarms by report without a change, and changes found."""
    series_alarms: list[bool] = []
    report_alarms: list[bool] = []
    changes_found: list[bool] = []

    for report in range(REPORTS):
        changed = CHANGED_SERIES if report % 2 == 1 else 0
        judged = judge_report(noise, sides, changed)

        for change, verdict in judged:
            if change == 0:
                series_alarms.append(verdict in ALARMS)
            else:
                right_verdict = "regressed" if change > 0 else "improved"
                changes_found.append(verdict == right_verdict)

        if changed == 0:
            report_alarms.append(any(verdict in ALARMS for _, verdict in judged))

    return f"{percent(series_alarms)} / {percent(report_alarms)} / {percent(changes_found)}"


def draw_steps(index: int) -> list[int]:
    """The runs at which a series steps. Of four series, two are flat, one has one, and one two."""
    one_step = [RNG.randrange(15, 105)]
    two_steps = [RNG.randrange(15, 50), RNG.randrange(70, 110)]
    kinds = [[], [], one_step, two_steps]
    return kinds[index % len(kinds)]


def add_step(series: Series, first_run: int, change: float) -> None:
    for run in range(first_run, len(series)):
        series[run] += change


def history_rates(noise: Noise) -> str:
    """The flat series that are said to change, and the F1 score of the steps that are reported."""
    all_series: list[Series] = []
    for _ in range(GROUPS):
        all_series += simulate(noise, SERIES_IN_A_GROUP, HISTORY_RUNS)

    all_steps = [draw_steps(index) for index in range(len(all_series))]
    for series, steps in zip(all_series, all_steps, strict=True):
        for step in steps:
            add_step(series, step, draw_change())

    answers = ask("history", all_series, noise, Sides({"--": range(HISTORY_RUNS)}))

    flat_alarms = []
    found_count = 0
    true_count = 0
    reported_count = 0
    for steps, answer in zip(all_steps, answers, strict=True):
        reported = [int(change["commit"]) for change in answer["changes"]]
        if not steps:
            flat_alarms.append(len(reported) > 0)

        true_count += len(steps)
        reported_count += len(reported)
        for step in steps:
            if any(abs(run - step) <= NEAR_ENOUGH for run in reported):
                found_count += 1

    f1_percent = 100 * 2 * found_count / (true_count + reported_count)
    return f"{percent(flat_alarms)} / {f1_percent:.1f}%"


def main() -> None:
    rows = {}
    for name, noise in NOISES.items():
        ab = compare_rates(noise, AB_SIDES)
        nightly = compare_rates(noise, NIGHTLY_SIDES)
        history = history_rates(noise)
        rows[name] = f"| {name} | {ab} | {nightly} | {history} |"

    print("| Noise | A/B | Nightly | History | Paired A/B |")
    print("|---|---|---|---|---|")

    # This column is drawn last, so that the others' figures don't depend on it.
    for name, noise in NOISES.items():
        print(f"{rows[name]} {compare_rates(noise, PAIRED_SIDES)} |", flush=True)


if __name__ == "__main__":
    main()
