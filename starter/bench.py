"""A small real benchmark: a dense network in plain Python. Put your own in its place.

The workflow calls it with the job's matrix row as JSON in the variable CELL:

    bench.py export FOLDER         build the model into FOLDER, once for all devices
    bench.py run FOLDER RESULTS    measure it, and write any format that `benchmatrix collect` reads
"""

import json
import os
import random
import sys
import time
from operator import mul
from pathlib import Path

WIDTHS = {"mlp_small": 128, "mlp_large": 256}
LAYERS = 4
SAMPLES = 30


def export(cell, folder):
    width, draw = WIDTHS[cell["model"]], random.Random(0)
    convert = {"fp32": float, "int8": lambda weight: round(weight * 127)}[cell["args"]["dtype"]]
    layers = [[[convert(draw.uniform(-1, 1)) for _ in range(width)] for _ in range(width)] for _ in range(LAYERS)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "weights.json").write_text(json.dumps(layers))


def forward(layers):
    values = layers[0][0]
    for layer in layers:
        values = [min(max(sum(map(mul, row, values)), 0), 127) for row in layer]
    return values


def run(folder, results):
    layers = json.loads((folder / "weights.json").read_text())
    forward(layers)  # Warms the caches.
    samples = []
    for _ in range(SAMPLES):
        start = time.perf_counter()
        forward(layers)
        samples.append(1000 * (time.perf_counter() - start))
    results.write_text(json.dumps({"metric": {"name": "latency(ms)", "benchmark_values": samples}}))


if __name__ == "__main__":
    if sys.argv[1] == "export":
        export(json.loads(os.environ["CELL"]), Path(sys.argv[2]))
    else:
        run(Path(sys.argv[2]), Path(sys.argv[3]))
