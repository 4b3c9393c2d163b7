"""Times the command beside its peers, in one run: command_line.py BINARY. scripts/bench installs the peers."""

import json
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from otava.analysis import compute_change_points

BINARY = os.path.abspath(sys.argv[1])
DRAW = random.Random(0)


def seconds(*command, runs=3):
    """The median time of the whole process."""
    timing = ["hyperfine", "-N", "--warmup", "1", "--runs", str(runs), "--export-json", "time.json"]
    subprocess.run([*timing, shlex.join(command)], check=True, capture_output=True)
    return json.loads(Path("time.json").read_text())["results"][0]["median"]


def megabytes(*command):
    """The peak resident size. A bare interpreter starts the command, so that this one's own size isn't counted."""
    measure = "import os,sys; print(os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)[2].ru_maxrss, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-S", "-c", measure, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return int(done.stderr.split()[-1]) / (1e6 if sys.platform == "darwin" else 1e3)


def history(series, runs):
    """Writes skewed series, half of them with a step, and returns the command and the values."""
    columns = []
    with open("records.jsonl", "w") as file:
        for index in range(series):
            noise, step = DRAW.uniform(0.01, 0.2), DRAW.randrange(runs) if index % 2 == 0 else runs
            columns.append([10 * (1.25 if run >= step else 1) * (1 + noise * DRAW.expovariate(1)) for run in range(runs)])
            for run, value in enumerate(columns[-1], 1):
                record = {
                    "timestamp": 1_750_000_000 + 86_400 * run, "head_branch": "main", "head_sha": f"{run:040x}",
                    "workflow_id": run, "run_attempt": 1, "benchmark": {"name": "sample"},
                    "model": {"name": f"m{index}", "backend": "xnnpack_q8"},
                    "metric": {"name": "avg_inference_latency(ms)", "benchmark_values": [round(value, 5)]},
                    "runners": [{"name": "Phone", "type": "Android 14"}],
                }  # fmt: skip
                file.write(json.dumps(record) + "\n")
    return [BINARY, "history", "records.jsonl", "--format", "json"], columns


def otava_seconds(columns):
    start = time.perf_counter()
    for values in columns:
        compute_change_points(values, window_len=50, max_pvalue=0.001)
    return time.perf_counter() - start


def catalog(models):
    families = "".join(f'[[families]]\nmodels = ["model{n}"]\nconfigs = ["a"]\n' for n in range(models))
    Path("catalog.toml").write_text(f"version = 1\ndevices.d = {{}}\nconfigs.a = {{}}\n{families}")
    return [BINARY, "plan", "--catalog", "catalog.toml", "--models", "model1*", "--format", "json"]


def log(size):
    measurement = "Test Case 'Suite.test{}' measured [Time, seconds] average: 0.1, values: [0.1, 0.2, 0.3]\n"
    filler = "2026-01-01 12:00:00.000 Benchmark[123:456] a line that holds no measurement at all, like most\n" * 500
    Path("test.log").write_text("".join(measurement.format(n) + filler for n in range(size // len(filler))))
    return [BINARY, "collect", "test.log"]


def main():
    print("| Work | Beside | benchmatrix | The other | Ratio |\n|---|---|---|---|---|")

    def row(work, peer, turns, own, theirs):
        """Each side's median over several turns, so that a slow spell of the machine hits both."""
        own, theirs = map(statistics.median, zip(*((own(), theirs()) for _ in range(turns))))
        print(f"| {work} | {peer} | {1000 * own:.1f} ms | {1000 * theirs:.1f} ms | {theirs / own:.1f}× faster |", flush=True)

    plan = [BINARY, "plan", "--suite", "nightly", "--os", "android", "--format", "matrix"]
    # Without site packages, whose start-up hooks would slow the peer down.
    python = [os.path.realpath(sys.executable), "-I", "-S", "-c", "import argparse, json, logging, re"]
    peer = "Python importing `argparse`, `json`, `logging` and `re`"
    row("`plan` of the nightly suite", peer, 25, lambda: seconds(*plan, runs=40), lambda: seconds(*python, runs=5))

    command, columns = history(400, 120)
    peer = "Apache Otava, detection alone"
    row("`history`, 400 series × 120 runs", peer, 15, lambda: seconds(*command, runs=5), lambda: otava_seconds(columns))

    command, _ = history(2000, 500)
    work = f"`history`, a million records, in {megabytes(*command):.0f} MB"
    row(work, "`jq empty`", 3, lambda: seconds(*command, runs=1), lambda: seconds("jq", "empty", "records.jsonl", runs=1))

    print("\n| Work | Time, against a tenth of the size | Memory |\n|---|---|---|")
    for work, make, size in (
        ("A catalog of 1,000 models", catalog, 1000),
        ("A log of 50 MB", log, 50_000_000),
        ("A series of 5,000 runs", lambda runs: history(1, runs)[0], 5000),
    ):
        small, large = ((seconds(*command, runs=15), megabytes(*command)) for command in map(make, (size // 10, size)))
        print(f"| {work} | {large[0] / small[0]:.1f}× | {large[1] / small[1]:.1f}× |")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    main()
