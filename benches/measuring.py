"""Sets `run -- COMMAND` beside hyperfine, and counts how often `run` and `bisect` are wrong.

Usage: measuring.py BINARY

The benchmark that they are given does no work. It takes its next value from a pipe, into which
simulated noise has been written, so the command itself decides what to measure and when to stop.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from error_rates import ALARMS, NOISES, RNG, Noise, percent, reading, simulate

BINARY = os.path.abspath(sys.argv[1])

# A request has five cells. In every second one, three of them change.
REQUESTS = 120
MODELS = ["a", "b", "c", "d", "e"]
CHANGED_CELLS = 3
CHANGES = [0.1, 0.15, 0.25, 0.5]
TOLERANCE = 0.1

# In every fifth search nothing has changed.
SEARCHES = 75
COMMITS = 64
MOST_RUNS = 300

CATALOG = """
version = 1
commands.measure = ". ./measure.sh"
configs.plain = {{}}
devices.here = {{}}
families = [{{ models = {models} }}]
"""

# A line of the pipe has the culprit's number, and a run's value before and after that commit.
MEASURE = r"""
read -r own <number
read -r culprit before after <"$PIPES/$BENCH_MODEL"
[ "$own" -ge "$culprit" ] && value=$after || value=$before
echo "{\"metric\": {\"name\": \"time(ms)\", \"benchmark_values\": [$value]}}"
"""


def shell(line: str) -> None:
    subprocess.run(["sh", "-ec", line], check=True)


def ask(*args: str) -> dict[str, Any]:
    done = subprocess.run([BINARY, *args], check=True, capture_output=True)
    answer: dict[str, Any] = json.loads(done.stdout)
    return answer


def make_repository(scratch: Path, models: list[str], commits: int) -> None:
    """Moves into a new one. Each commit has its number in a file, and as a tag."""
    os.environ["PIPES"] = str(scratch)
    os.environ["BENCHMATRIX_CACHE"] = str(scratch / "cache")
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    for model in models:
        os.mkfifo(scratch / model)

    (scratch / "repository").mkdir()
    os.chdir(scratch / "repository")
    Path("benchmatrix.toml").write_text(CATALOG.format(models=models))
    Path("measure.sh").write_text(MEASURE)

    shell("git init -q; git config user.name Bench; git config user.email bench@example.com")
    for number in range(commits + 1):
        shell(f"echo {number} >number; git add .; git commit -qm {number}; git tag n{number}")


@contextmanager
def pipe_of(model: str, lines: Iterable[Sequence[float]]) -> Iterator[None]:
    """Fills a model's pipe. What is left in it goes when it is closed."""
    pipe = os.open(Path(os.environ["PIPES"], model), os.O_RDWR)
    for culprit, before, after in lines:
        os.write(pipe, f"{culprit} {before:.6g} {after:.6g}\n".encode())

    yield
    os.close(pipe)


@contextmanager
def piped(noise: Noise, changes: dict[str, float], culprit: int) -> Iterator[None]:
    all_series = simulate(noise, len(changes), MOST_RUNS)

    with ExitStack() as pipes:
        for (model, change), series in zip(changes.items(), all_series, strict=True):
            step = math.log1p(change)
            lines = [(culprit, reading(it, noise), reading(it + step, noise)) for it in series]
            pipes.enter_context(pipe_of(model, lines))
        yield


def run_rates(noise: Noise) -> str:
    cells: list[tuple[float, Any]] = []
    for request in range(REQUESTS):
        changed = MODELS[:CHANGED_CELLS] if request % 2 == 1 else []
        changes = {model: RNG.choice(CHANGES) if model in changed else 0 for model in MODELS}

        with piped(noise, changes, COMMITS):
            answer = ask("run", "--models=*", "--against=n0", "--format=json")
        cells += [(changes[judged["model"]], judged) for judged in answer["series"]]

    steady = [judged["verdict"] for change, judged in cells if change == 0]
    borderline = [judged["verdict"] for change, judged in cells if change == TOLERANCE]
    larger = [judged["verdict"] for change, judged in cells if change > TOLERANCE]
    figures = [
        percent([verdict in ALARMS for verdict in steady]),
        percent([verdict == "unchanged" for verdict in steady]),
        percent([verdict == "regressed" for verdict in larger]),
        percent([verdict == "unchanged" for verdict in borderline + larger]),
        f"{statistics.mean(judged['head_runs'] for _, judged in cells):.1f}",
    ]
    return " | ".join(figures)


def bisect_rates(noise: Noise) -> str:
    hashes = subprocess.check_output(["git", "rev-list", "--reverse", "HEAD"], text=True).split()
    right, wrong, runs = [], [], []

    for search in range(SEARCHES):
        culprit = RNG.randint(1, COMMITS)
        change = RNG.choice(CHANGES[1:]) if search % 5 != 0 else 0

        with piped(noise, {"a": change}, culprit):
            answer = ask("bisect", "--models=a", "--good=n0", "--format=json")
        named = answer["commits"]

        if change != 0:
            right.append(answer["outcome"] == "found" and named == [hashes[culprit]])
        wrong.append(len(named) > 0 and (change == 0 or hashes[culprit] not in named))
        runs.append(len(answer["runs"]))

    return f"{percent(right)} | {percent(wrong)} | {statistics.mean(runs):.0f}"


def race_hyperfine(runs: int = 40, turns: int = 7) -> None:
    """Both make the same runs of a command that takes 50 ms. Ours are half of each side."""
    command = ["sleep", "0.05"]
    own = ["run", "--against=HEAD", f"--repeat={runs // 2}", "--warmup=0", "--format=json", "--"]
    export = Path(os.environ["PIPES"], "hyperfine.json")
    peer = ["hyperfine", "-N", f"--runs={runs}", f"--export-json={export}", " ".join(command)]

    rows = []
    for _ in range(turns):
        start = time.perf_counter()
        series = ask(*own, *command)["series"]
        middle = time.perf_counter()
        subprocess.run(peer, check=True, capture_output=True)
        end = time.perf_counter()

        wall = next(judged for judged in series if judged["metric"] == "wall time")
        peer_mean = json.loads(export.read_text())["results"][0]["mean"]
        rows.append([(wall["base"] + wall["head"]) / 2, peer_mean, middle - start, end - middle])

    own_mean, peer_mean, own_time, peer_time = map(statistics.median, zip(*rows, strict=True))
    print(
        f"| {runs} runs of `{' '.join(command)}` | `run` | hyperfine | Ratio |\n|---|---|---|---|"
    )
    for name, ours, theirs in [("Mean", own_mean, peer_mean), ("All", own_time, peer_time)]:
        print(f"| {name} | {1000 * ours:.1f} ms | {1000 * theirs:.1f} ms | {ours / theirs:.3f} |")


def main(scratch: Path) -> None:
    make_repository(scratch, MODELS, COMMITS)
    race_hyperfine()

    print("\n| Noise | False alarms | Cleared | Found | Wrongly cleared | Rounds |")
    print("|---" * 6 + "|")
    for name, noise in NOISES.items():
        print(f"| {name} | {run_rates(noise)} |", flush=True)

    print("\n| Noise | Right | Wrong | Runs |\n|---|---|---|---|")
    for name, noise in NOISES.items():
        print(f"| {name} | {bisect_rates(noise)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
