"""Measures a GGUF model with llama-bench. `[commands]` in benchmatrix.toml names the two steps:

    bench.py export   put the side's programs and $BENCH_MODEL in the folder $BENCH_EXPORT
    bench.py measure  run that llama-bench, and pass its output on to $BENCH_RESULTS

The script is today's, from the user's own checkout. The current folder is the side's checkout.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import hub
import programs
import random_model

ARG = "BENCH_ARG_"
CMAKE_ARG = "BENCH_ARG_CMAKE"

# A config's args can replace each of these.
DEFAULT_FLAGS = {"--n-prompt": "128", "--n-gen": "32", "--repetitions": "3"}


def export(model: str, folder: Path) -> None:
    """The model's name is REPOSITORY:QUANTIZATION."""
    repository, _, quantization = model.partition(":")
    if not quantization:
        sys.exit(f"{model} names no quantization. Add one, as in {repository}:Q4_K_M.")

    cmake_flags = os.environ.get(CMAKE_ARG, "")

    if not repository.startswith("random/"):
        programs.export(["llama-bench"], cmake_flags, folder)
        hub.download(repository, quantization, folder)
        return

    programs.export(["llama-bench", "llama-quantize"], cmake_flags, folder)
    quantize = programs.find("llama-quantize", folder)

    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "full.gguf"
        random_model.write(full)
        programs.call([quantize, str(full), str(folder / "model.gguf"), quantization])


def flags() -> dict[str, str]:
    """The config's args as llama-bench's flags: BENCH_ARG_N_GPU_LAYERS is --n-gpu-layers."""
    found = dict(DEFAULT_FLAGS)
    for name, value in sorted(os.environ.items()):
        if name.startswith(ARG) and name != CMAKE_ARG:
            found["--" + name.removeprefix(ARG).lower().replace("_", "-")] = value
    return found


def measure(folder: Path, results: Path) -> None:
    # llama.cpp finds the other parts of a split model from the first.
    model = min(folder.glob("model*.gguf"))

    command = [programs.find("llama-bench", folder), "--model", str(model), "--output", "json"]
    for flag, value in flags().items():
        command += [flag, value]

    finished = subprocess.run(command, check=False, stdout=subprocess.PIPE)
    if finished.returncode != 0:
        sys.exit(f"llama-bench exited with {finished.returncode}.")

    # A build without a GPU takes --n-gpu-layers, and runs on the CPU all the same.
    wants_gpu = flags().get("--n-gpu-layers", "0") != "0"
    if wants_gpu and not all(test["gpu_info"] for test in json.loads(finished.stdout)):
        sys.exit("This llama-bench found no GPU. Check its build, and the machine's driver.")

    results.write_bytes(finished.stdout)


def main() -> None:
    if sys.argv[1:] == ["export"]:
        export(os.environ["BENCH_MODEL"], Path(os.environ["BENCH_EXPORT"]))
    elif sys.argv[1:] == ["measure"]:
        measure(Path(os.environ["BENCH_EXPORT"]), Path(os.environ["BENCH_RESULTS"]))
    else:
        sys.exit("Give one argument: export or measure.")


if __name__ == "__main__":
    main()
