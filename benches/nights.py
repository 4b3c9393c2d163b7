"""Lives through many nights of noisy series, as the nightly workflow does, and counts its mistakes.

Usage: nights.py BINARY

Each night adds a commit's results to a store and asks `alerts`. Then `run` measures the two commits
of each suspect, on the simulated benchmark of measuring.py, and its records join the store.
"""

import json
import math
import shutil
import statistics
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from error_rates import NOISES, RNG, Noise, percent, reading
from measuring import ask, make_repository, pipe_of

MODELS = [f"m{number}" for number in range(40)]
QUIET_NIGHTS = 100
NIGHTS_BEFORE_A_STEP = 30
STEP = 0.25
NIGHTS_TO_CONFIRM = 3
MOST_TRIES = 3
MOST_RUNS = 80
DAY = 86_400

# How much the noise that all series share resembles that of the run before.
MEMORY = 0.7

Alert = dict[str, Any]


@dataclass
class Store:
    noise: Noise
    path: Path
    # Of each model, as logarithms.
    levels: dict[str, float]
    spreads: dict[str, float]
    # The commit from which a model is slower. A night's commit has the night's number.
    culprits: dict[str, int] = field(default_factory=dict)
    night: int = 0
    shared: float = 0
    extra_runs: int = 0

    def add(self, records: list[dict[str, Any]]) -> None:
        with self.path.open("a") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)

    def value(self, model: str, commit: int, draw: float) -> float:
        step = math.log1p(STEP) if commit >= self.culprits.get(model, math.inf) else 0
        return reading(self.levels[model] + self.spreads[model] * draw + step, self.noise)

    def alerts(self) -> list[Alert]:
        return list(ask("alerts", str(self.path), "--format=json")["alerts"])

    def copy(self, name: str) -> "Store":
        return replace(self, path=shutil.copyfile(self.path, self.path.with_stem(name)))


def new_store(noise: Noise) -> Store:
    """Its series have a spread from run to run of between 1% and 40%, as in error_rates.py."""
    path = Path("../store.jsonl")
    path.write_text("")

    levels = {model: math.log(RNG.uniform(2, 20)) for model in MODELS}
    spreads = {model: 0.01 * 40 ** ((at + 0.5) / len(MODELS)) for at, model in enumerate(MODELS)}
    return Store(noise, path, levels, spreads)


def wander(shared: float) -> float:
    return MEMORY * shared + math.sqrt(1 - MEMORY**2) * RNG.gauss(0, 1)


def measure_night(store: Store) -> None:
    store.night += 1
    store.shared = wander(store.shared)

    def record(model: str) -> dict[str, Any]:
        value = store.value(model, store.night, store.noise.draw(store.night, store.shared))
        return {
            "timestamp": DAY * store.night,
            "head_sha": f"{store.night:07}",
            "model": {"name": model, "backend": "plain"},
            "runners": [{"name": "here"}],
            "metric": {"name": "time(ms)", "benchmark_values": [value]},
        }

    store.add([record(model) for model in MODELS])


def confirm(store: Store, alert: Alert, minute: int) -> None:
    """Two real commits stand in for the alert's. The records then get its commits and night."""
    model = next(series["model"] for series in alert["series"] if series["rank"] == 0)
    commits = {"base": alert["good"], "head": alert["bad"]}

    lines = []
    shared = store.shared
    for _ in range(MOST_RUNS):
        shared = wander(shared)
        draw = store.noise.draw(store.night, shared)
        lines.append((1, *(store.value(model, int(it), draw) for it in commits.values())))

    with tempfile.TemporaryDirectory() as folder, pipe_of(model, lines):
        flags = ["--against=n0", "--head=n1", "--in-pool", f"--store={folder}", "--format=json"]
        ask("run", f"--models={model}", *flags)
        files = sorted(Path(folder).rglob("*.json"))
        records = [record for file in files for record in json.loads(file.read_text())]

    time = DAY * store.night + 60 * minute
    for record in records:
        info = record["benchmark"]["extra_info"]
        info["ab_rounds"] = json.dumps(json.loads(info["ab_rounds"]) | {"started": 1000 * time})
        record.update(timestamp=time, workflow_id=time, head_sha=commits[info["side"]])

    store.add(records)
    store.extra_runs += len(records)


def is_worth_a_try(alert: Alert) -> bool:
    return alert["state"] == "suspected" and sum(alert["ab_runs"].values()) < MOST_TRIES


def live_night(store: Store) -> list[Alert]:
    """Gives the alerts that are confirmed at its end."""
    measure_night(store)
    alerts = store.alerts()

    suspects = list(filter(is_worth_a_try, alerts))
    for minute, alert in enumerate(suspects, start=1):
        confirm(store, alert, minute)

    alerts = store.alerts() if suspects else alerts
    return [alert for alert in alerts if alert["state"] == "confirmed"]


def live_quietly(store: Store) -> tuple[list[bool], Store]:
    """Whether each night ended with a new confirmed alert, and the store to put steps into."""
    known: set[str] = set()
    alarms = []

    for _ in range(QUIET_NIGHTS):
        confirmed = {alert["id"] for alert in live_night(store)}
        alarms.append(not confirmed <= known)
        known |= confirmed
        if store.night == NIGHTS_BEFORE_A_STEP:
            earlier = store.copy("earlier")
    return alarms, earlier


def is_step_confirmed(quiet: Store, model: str) -> bool:
    """Goes on with a copy of the store, in which the next commit slows one model down."""
    culprit = quiet.night + 1
    store = replace(quiet.copy("copy"), culprits={model: culprit})

    def is_right(alert: Alert) -> bool:
        is_of_model = any(series["model"] == model for series in alert["series"])
        return is_of_model and int(alert["good"]) < culprit <= int(alert["bad"])

    return any(any(map(is_right, live_night(store))) for _ in range(NIGHTS_TO_CONFIRM))


def row(name: str, alarms: list[bool], runs: float, steps: list[bool]) -> str:
    return f"| {name} | {percent(alarms)} | {runs:.0f} | {percent(steps)} |"


def main(scratch: Path) -> None:
    make_repository(scratch, MODELS, commits=1)
    print("| Noise | Quiet nights with a new confirmed alert | Extra runs | Steps confirmed |")
    print("|---" * 4 + "|")

    all_alarms, all_runs, all_steps = [], [], []
    for name, noise in NOISES.items():
        store = new_store(noise)
        alarms, earlier = live_quietly(store)
        runs = store.extra_runs / QUIET_NIGHTS
        steps = [is_step_confirmed(earlier, model) for model in MODELS]
        print(row(name, alarms, runs, steps), flush=True)

        all_alarms += alarms
        all_runs.append(runs)
        all_steps += steps
    print(row("All", all_alarms, statistics.mean(all_runs), all_steps))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
