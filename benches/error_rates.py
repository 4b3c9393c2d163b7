"""Measures how often verdicts are wrong, on simulated series with known changes: error_rates.py BINARY."""

import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

BINARY, DRAW = sys.argv[1], random.Random(1)
REPORTS, SERIES, CHANGED = 200, 40, 8
ALARMS = ("regressed", "improved")

# The noise of run n, in standard deviations; `shared` is the same for all series of that run.
NOISES = {
    "Normal": lambda n, shared: DRAW.gauss(0, 1),
    "Skewed": lambda n, shared: DRAW.expovariate(1),
    "Two modes": lambda n, shared: DRAW.gauss(0, 0.4) + 2 * (DRAW.random() < 0.3),
    "3% outliers": lambda n, shared: DRAW.gauss(0, 0.7) + 5 * (DRAW.random() < 0.03),
    "Drifting": lambda n, shared: DRAW.gauss(0, 1) + n / 120,
    "Moving together": lambda n, shared: 0.9 * shared + 0.45 * DRAW.gauss(0, 1),
}


def shift():
    return math.log1p(DRAW.choice([0.05, 0.1, 0.25, 0.5])) * DRAW.choice([1, 1, -1])


def simulate(noise, series, runs):
    """Logarithms of values, whose spread from run to run is between 1% and 40%."""
    shared = [DRAW.gauss(0, 1) for _ in range(runs)]
    spreads = [0.01 * 40 ** DRAW.random() for _ in range(series)]
    return [[spread * noise(n, shared[n]) for n in range(runs)] for spread in spreads]


def ask(command, columns, sides):
    with tempfile.TemporaryDirectory() as folder:
        for flag, runs in sides.items():
            records = [
                {"workflow_id": n + 1, "head_sha": str(n), "model": {"name": str(index)},
                 "metric": {"name": "time", "benchmark_values": [math.exp(column[n])]}}
                for index, column in enumerate(columns) for n in runs
            ]  # fmt: skip
            path = Path(folder, f"{flag}.json")
            path.write_text(json.dumps(records))
            command = [*command, flag, path]
        answer = subprocess.run([BINARY, *command], check=True, capture_output=True).stdout
    return sorted(json.loads(answer)["series"], key=lambda series: int(series["model"]))


def percent(flags):
    flags = list(flags)
    return f"{100 * sum(flags) / len(flags):.1f}%"


def compare(noise, sides):
    judged, quiet = [], []
    for report in range(REPORTS):
        columns = simulate(noise, SERIES, sum(map(len, sides.values())))
        shifts = [shift() if report % 2 and index < CHANGED else 0 for index in range(SERIES)]
        for column, step in zip(columns, shifts):
            for n in sides["--head"]:
                column[n] += step
        verdicts = [series["verdict"] for series in ask(["compare", "--format=json"], columns, sides)]
        judged += zip(shifts, verdicts)
        if not any(shifts):
            quiet.append(any(verdict in ALARMS for verdict in verdicts))
    false = percent(verdict in ALARMS for step, verdict in judged if not step)
    found = percent(verdict == ALARMS[step < 0] for step, verdict in judged if step)
    return f"{false} / {percent(quiet)} / {found}"


def history(noise):
    columns = [column for _ in range(20) for column in simulate(noise, 20, 120)]
    steps = [[[], [], [DRAW.randrange(15, 105)], [DRAW.randrange(15, 50), DRAW.randrange(70, 110)]][n % 4] for n in range(400)]
    for column, own in zip(columns, steps):
        for step, size in [(step, shift()) for step in own]:
            column[step:] = [value + size for value in column[step:]]
    answer = ask(["history", "--format=json"], columns, {"--": range(120)})
    found = [[int(change["commit"]) for change in series["changes"]] for series in answer]
    hits = sum(any(abs(at - step) <= 3 for at in told) for own, told in zip(steps, found) for step in own)
    flat = percent(bool(told) for own, told in zip(steps, found) if not own)
    return f"{flat} / {200 * hits / sum(map(len, steps + found)):.1f}%"


print("| Noise | A/B | Nightly | History |\n|---|---|---|---|")
for name, noise in NOISES.items():
    ab = compare(noise, {"--base": [0, 3, 4, 7, 8], "--head": [1, 2, 5, 6, 9]})
    nightly = compare(noise, {"--history": range(40), "--base": [40], "--head": [41]})
    print(f"| {name} | {ab} | {nightly} | {history(noise)} |", flush=True)
