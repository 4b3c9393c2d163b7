"""A small real benchmark: a dense network in plain Python. Put your own in its place.

The workflow calls it with the job's matrix row as JSON in the variable CELL:

    bench.py export FOLDER       build the model into FOLDER, once for all devices
    bench.py run FOLDER RESULTS  measure it, and write any format that `benchmatrix collect` reads
"""

from __future__ import annotations

import json
import os
import random
import sys
import time
from collections.abc import Callable
from operator import mul
from pathlib import Path
from typing import Any

WIDTHS = {"mlp_small": 128, "mlp_large": 256}
LAYERS = 4
SAMPLES = 30
INT8_MAX = 127

# How a weight between -1 and 1 is stored, by the config's `dtype`.
CONVERSIONS: dict[str, Callable[[float], float]] = {
    "fp32": float,
    "int8": lambda weight: round(weight * INT8_MAX),
}


def export(cell: dict[str, Any], folder: Path) -> None:
    """Writes the weights of the cell's model, in the type that its config asks for."""
    width = WIDTHS[cell["model"]]
    convert = CONVERSIONS[cell["args"]["dtype"]]
    rng = random.Random(0)

    def random_row() -> list[float]:
        return [convert(rng.uniform(-1, 1)) for _ in range(width)]

    layers = [[random_row() for _ in range(width)] for _ in range(LAYERS)]

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "weights.json").write_text(json.dumps(layers))


def forward(layers: list[list[list[float]]]) -> list[float]:
    """The work that is timed. Any input will do, so it is the first row of weights."""
    values = layers[0][0]
    for layer in layers:
        sums = [sum(map(mul, row, values)) for row in layer]
        values = [min(max(total, 0), INT8_MAX) for total in sums]
    return values


def run(folder: Path, results: Path) -> None:
    """Times the exported model, and writes every sample."""
    layers = json.loads((folder / "weights.json").read_text())

    # The first pass warms the caches, so it isn't timed.
    forward(layers)

    samples = []
    for _ in range(SAMPLES):
        start = time.perf_counter()
        forward(layers)
        samples.append(1000 * (time.perf_counter() - start))

    metric = {"name": "latency(ms)", "benchmark_values": samples}
    results.write_text(json.dumps({"metric": metric}))


def main() -> None:
    command = sys.argv[1]
    folder = Path(sys.argv[2])

    if command == "export":
        export(json.loads(os.environ["CELL"]), folder)
    else:
        run(folder, results=Path(sys.argv[3]))


if __name__ == "__main__":
    main()
