"""A small real benchmark: a dense network in plain Python. Put your own in its place.

`[commands]` in benchmatrix.toml names its two steps, which get their cell from the environment:

    bench.py export   build $BENCH_MODEL into the folder $BENCH_EXPORT, once for all devices
    bench.py measure  time it, and write any format that benchmatrix reads to $BENCH_RESULTS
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

WIDTHS = {"mlp_small": 64, "mlp_large": 128}
LAYERS = 4
SAMPLES = 30
INT8_MAX = 127

# How a weight between -1 and 1 is stored, by the config's `dtype`.
CONVERSIONS: dict[str, Callable[[float], float]] = {
    "fp32": float,
    "int8": lambda weight: round(weight * INT8_MAX),
}


def export(model: str, dtype: str, folder: Path) -> None:
    """Writes the weights of a model, in the type that the config asks for."""
    width = WIDTHS[model]
    convert = CONVERSIONS[dtype]
    rng = random.Random(0)

    def random_row() -> list[float]:
        return [convert(rng.uniform(-1, 1)) for _ in range(width)]

    layers = [[random_row() for _ in range(width)] for _ in range(LAYERS)]

    (folder / "weights.json").write_text(json.dumps(layers))


def forward(layers: list[list[list[float]]]) -> list[float]:
    """The work that is timed. Any input will do, so it is the first row of weights."""
    values = layers[0][0]
    for layer in layers:
        sums = [sum(map(mul, row, values)) for row in layer]
        values = [min(max(total, 0), INT8_MAX) for total in sums]
    return values


def measure(folder: Path, results: Path) -> None:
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
    folder = Path(os.environ["BENCH_EXPORT"])

    if sys.argv[1] == "export":
        export(os.environ["BENCH_MODEL"], os.environ["BENCH_ARG_DTYPE"], folder)
    else:
        measure(folder, results=Path(os.environ["BENCH_RESULTS"]))


if __name__ == "__main__":
    main()
