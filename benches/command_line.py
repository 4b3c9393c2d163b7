"""Times the command beside its peers, in one run. scripts/bench installs the peers.

Usage: command_line.py BINARY
"""

import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from otava.analysis import compute_change_points

Command = list[str]

# A series' values, run after run.
Series = list[float]

# Does some work once, and gives the seconds that it took.
Timer = Callable[[], float]

BINARY = os.path.abspath(sys.argv[1])
RNG = random.Random(0)

# A child's peak size counts that of the process it was forked from, so a bare interpreter runs
# this to start the command.
PRINT_PEAK_SIZE = """
import os, sys
child = os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:])
_, _, usage = os.wait4(child, 0)
print(usage.ru_maxrss, file=sys.stderr)
"""


# Measuring


def seconds(command: Command, runs: int) -> float:
    """The median time of the whole process."""
    hyperfine = ["hyperfine", "-N", "--warmup=1", f"--runs={runs}", "--export-json=time.json"]
    subprocess.run([*hyperfine, shlex.join(command)], check=True, capture_output=True)

    report = json.loads(Path("time.json").read_text())
    return float(report["results"][0]["median"])


def megabytes(command: Command) -> float:
    """The peak resident size."""
    wrapped = [sys.executable, "-S", "-c", PRINT_PEAK_SIZE, *command]
    done = subprocess.run(wrapped, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    peak = int(done.stderr.split()[-1])

    # macOS counts in bytes, and Linux in kilobytes.
    return peak / 1e6 if sys.platform == "darwin" else peak / 1e3


def otava_seconds(all_series: list[Series]) -> float:
    start = time.perf_counter()
    for values in all_series:
        compute_change_points(values, window_len=50, max_pvalue=0.001)
    return time.perf_counter() - start


# Making inputs


def simulate(count: int, runs: int) -> list[Series]:
    """Skewed series, of which every second one slows by 25% at some run."""
    all_series = []
    for index in range(count):
        noise = RNG.uniform(0.01, 0.2)
        step = RNG.randrange(runs) if index % 2 == 0 else runs

        levels = [12.5 if run >= step else 10 for run in range(runs)]
        all_series.append([level * (1 + noise * RNG.expovariate(1)) for level in levels])
    return all_series


def record(
    index: int,
    run: int,
    value: float,
    metric: str = "avg_inference_latency(ms)",
    device: str = "Phone",
) -> dict[str, Any]:
    return {
        "timestamp": 1_750_000_000 + 86_400 * run,
        "head_branch": "main",
        "head_sha": f"{run:040x}",
        "workflow_id": run,
        "run_attempt": 1,
        "benchmark": {"name": "sample"},
        "model": {"name": f"m{index}", "backend": "xnnpack_q8"},
        "metric": {"name": metric, "benchmark_values": [round(value, 5)]},
        "runners": [{"name": device, "type": "Android 14"}],
    }


def write_one_file(all_series: list[Series]) -> str:
    """Writes a record a line, and gives the file's path."""
    path = "records.jsonl"
    with open(path, "w") as file:
        for index, values in enumerate(all_series):
            for run, value in enumerate(values, start=1):
                file.write(json.dumps(record(index, run, value)) + "\n")
    return path


def write_store(all_series: list[Series], folder: str) -> list[str]:
    """Writes each run as an array in a folder of its own, as a store does, and gives the paths."""
    all_runs = zip(*all_series, strict=True)

    paths = []
    for run, values in enumerate(all_runs, start=1):
        records = [record(index, run, value) for index, value in enumerate(values)]

        path = Path(folder, str(run), "results.json")
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(records))
        paths.append(str(path))
    return paths


def write_array(records: list[dict[str, Any]], path: str) -> str:
    Path(path).write_text(json.dumps(records))
    return path


def history(path: str) -> Command:
    return [BINARY, "history", path, "--format", "json"]


def compare(*flags: str) -> Command:
    return [BINARY, "compare", *flags, "--format", "json"]


# Each function in this part writes an input of the given size, and gives the command for it.


def plan_of_catalog(models: int) -> Command:
    lines = ["version = 1", "devices.d = {}", "configs.a = {}"]
    for index in range(models):
        lines += ["[[families]]", f'models = ["model{index}"]', 'configs = ["a"]']

    Path("catalog.toml").write_text("\n".join(lines) + "\n")
    return [BINARY, "plan", "--catalog", "catalog.toml", "--models", "model1*", "--format", "json"]


def collect_of_log(size: int) -> Command:
    chatter = "2026-01-01 12:00:00.000 Benchmark[123:456] a line that holds no measurement at all"
    filler = f"{chatter}, like most\n" * 500
    measured = "measured [Time, seconds] average: 0.1, values: [0.1, 0.2, 0.3]"

    with open("test.log", "w") as file:
        for index in range(size // len(filler)):
            file.write(f"Test Case 'Suite.test{index}' {measured}\n")
            file.write(filler)
    return [BINARY, "collect", "test.log"]


def history_of_series(runs: int) -> Command:
    return history(write_one_file(simulate(1, runs)))


def history_of_rise(runs: int) -> Command:
    """Four series that rise by a fifth: evenly, compounding, with noise, and by stairs."""
    shares = [run / runs for run in range(runs)]
    even = [1000 * (1 + 0.2 * share) for share in shares]
    compounding = [1000 * 1.2**share for share in shares]
    noisy = [value * RNG.gauss(1, 0.001) for value in even]
    stairs = [even[run - run % 10] for run in range(runs)]

    return history(write_one_file([even, compounding, noisy, stairs]))


def compare_with_store(runs: int) -> Command:
    """The same runs are the base and the history, and the head is one more."""
    store = write_one_file(simulate(1, runs))
    head = write_array([record(0, runs + 1, 10)], "head.json")

    return compare("--base", store, "--history", store, "--head", head)


def compare_of_renamed_device(metrics: int) -> Command:
    """Each metric is missing under the old name, and new under the other."""

    def write_side(run: int, device: str) -> str:
        records = [record(0, run, 10, f"layer{n}_time(ms)", device) for n in range(metrics)]
        return write_array(records, f"{device}.json")

    return compare("--base", write_side(1, "Phone"), "--head", write_side(2, "Handset"))


# The tables


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def race(work: str, command: Command, runs: int, peer: str, time_peer: Timer, turns: int) -> None:
    """Prints each side's median over several turns, so that a slow spell hits both."""
    own_times = []
    peer_times = []
    for _ in range(turns):
        own_times.append(seconds(command, runs))
        peer_times.append(time_peer())

    own_time = statistics.median(own_times)
    peer_time = statistics.median(peer_times)
    print_row(
        work,
        peer,
        f"{1000 * own_time:.1f} ms",
        f"{1000 * peer_time:.1f} ms",
        f"{peer_time / own_time:.1f}× faster",
        f"{megabytes(command):.0f} MB",
    )


def race_python() -> None:
    # Python runs without site packages, whose start-up hooks would slow it down.
    interpreter = os.path.realpath(sys.executable)
    python = [interpreter, "-I", "-S", "-c", "import argparse, json, logging, re"]

    race(
        work="`plan` of the nightly suite",
        command=[BINARY, "plan", "--suite", "nightly", "--os", "android", "--format", "matrix"],
        runs=40,
        peer="Python importing `argparse`, `json`, `logging` and `re`",
        time_peer=lambda: seconds(python, runs=5),
        turns=25,
    )


def race_otava() -> None:
    all_series = simulate(400, 120)

    race(
        work="`history`, 400 series × 120 runs",
        command=history(write_one_file(all_series)),
        runs=5,
        peer="Apache Otava, detection alone",
        time_peer=lambda: otava_seconds(all_series),
        turns=15,
    )


def race_jq() -> None:
    """Threads work across files, so the same records are read as one file and as many."""
    all_series = simulate(2000, 500)

    path = write_one_file(all_series)
    race(
        work="`history`, a million records in one file",
        command=history(path),
        runs=1,
        peer="`jq empty`",
        time_peer=lambda: seconds(["jq", "empty", path], runs=1),
        turns=3,
    )

    paths = write_store(all_series, "store")
    race(
        work=f"`history`, the same records in a store of {len(paths)} files",
        command=history("store"),
        runs=1,
        peer="`jq empty` on those files",
        time_peer=lambda: seconds(["jq", "empty", *paths], runs=1),
        turns=3,
    )


def print_growth(
    work: str, make_command: Callable[[int], Command], size: int, runs: int = 15
) -> None:
    """Prints how time and memory grow from a tenth of the size to all of it."""
    small = make_command(size // 10)
    small_time = seconds(small, runs)
    small_memory = megabytes(small)

    large = make_command(size)
    large_time = seconds(large, runs)
    large_memory = megabytes(large)

    print_row(work, f"{large_time / small_time:.1f}×", f"{large_memory / small_memory:.1f}×")


def main() -> None:
    print_heading("Work", "Beside", "benchmatrix", "The other", "Ratio", "Peak memory")
    race_python()
    race_otava()
    race_jq()

    print()
    print_heading("Work", "Time, against a tenth of the size", "Memory")
    print_growth("A catalog of 1,000 models", plan_of_catalog, 1000)
    print_growth("A log of 50 MB", collect_of_log, 50_000_000)
    print_growth("A series of 5,000 runs", history_of_series, 5000)
    print_growth("Rising series of 50,000 runs", history_of_rise, 50_000, runs=5)
    print_growth("50,000 runs as both base and history", compare_with_store, 50_000, runs=5)
    print_growth("A renamed device with 20,000 metrics", compare_of_renamed_device, 20_000, runs=5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
