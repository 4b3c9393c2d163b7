"""Runs the exported model with ExecuTorch, checks its output, and writes its latency and size."""

from __future__ import annotations

import json
import math
import os
import sys
import time
from pathlib import Path
from statistics import fmean

import torch
from executorch.extension.pybindings.portable_lib import _unsafe_reset_threadpool
from executorch.runtime import Runtime

# A run takes samples for this long, and at least this many.
SECONDS = 0.5
FEWEST_SAMPLES = 3


def output_error(outputs: list[list[float]], expected: list[list[float]]) -> float:
    """How far the outputs are from the right ones, as a share of how much those differ.

    A right model gets 0. One that ignores its input gets at least 1, whatever its outputs' scale.
    """
    mean = [fmean(values) for values in zip(*expected, strict=True)]
    spread = math.hypot(*(math.dist(right, mean) for right in expected))
    if spread == 0:
        sys.exit("Every image has the same right output, so nothing can be checked. See export.py.")

    pairs = zip(outputs, expected, strict=True)
    return math.hypot(*(math.dist(output, right) for output, right in pairs)) / spread


def record(name: str, unit: str, values: list[float]) -> dict[str, object]:
    about = {"unit": unit, "better": "lower"}
    return {"metric": {"name": name, "benchmark_values": values, "extra_info": about}}


def main() -> None:
    folder = Path(os.environ["BENCH_EXPORT"])
    model = folder / "model.pte"
    reference = torch.load(folder / "reference.pt")
    images = reference["images"]

    # With a thread for each core, latency would depend on whatever else the machine is doing.
    # ExecuTorch has no public way to set their number.
    _unsafe_reset_threadpool(1)

    program = Runtime.get().load_program(model)
    forward = program.load_method("forward")

    # The check also warms the caches.
    outputs = [forward.execute([image])[0].flatten().tolist() for image in images]
    expected = [output.flatten().tolist() for output in reference["expected"]]
    error = output_error(outputs, expected)

    allowed = float(os.environ["BENCH_ARG_MAX_ERROR"])
    if math.isnan(error) or error > allowed:
        sys.exit(f"The output is wrong: its error is {error:.3g}, and max_error is {allowed:g}.")

    samples: list[float] = []
    end = time.perf_counter() + SECONDS
    while len(samples) < FEWEST_SAMPLES or time.perf_counter() < end:
        start = time.perf_counter()
        forward.execute([images[0]])
        samples.append(1000 * (time.perf_counter() - start))

    records = [record("latency", "ms", samples), record("size", "B", [model.stat().st_size])]
    Path(os.environ["BENCH_RESULTS"]).write_text(json.dumps(records))


if __name__ == "__main__":
    main()
