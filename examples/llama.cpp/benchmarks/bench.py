"""Gets a GGUF model, and measures it with llama-bench. llama.cpp's programs must be on PATH."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any

HUB = "https://huggingface.co"
TESTS = ["--n-prompt", "128", "--n-gen", "32", "--repetitions", "3"]

# The size of the `random/` models, which need no download.
WIDTH = 512
HIDDEN = 1536
LAYERS = 4
VOCABULARY = 2048


def tensor_shapes() -> dict[str, list[int]]:
    """The tensors that llama.cpp expects of a Llama, by their GGUF names."""
    shapes = {
        "token_embd": [VOCABULARY, WIDTH],
        "output_norm": [WIDTH],
        "output": [VOCABULARY, WIDTH],
    }
    block = {
        "attn_norm": [WIDTH],
        "ffn_norm": [WIDTH],
        "ffn_down": [WIDTH, HIDDEN],
        "ffn_gate": [HIDDEN, WIDTH],
        "ffn_up": [HIDDEN, WIDTH],
        "attn_q": [WIDTH, WIDTH],
        "attn_k": [WIDTH, WIDTH],
        "attn_v": [WIDTH, WIDTH],
        "attn_output": [WIDTH, WIDTH],
    }

    for layer in range(LAYERS):
        for name, shape in block.items():
            shapes[f"blk.{layer}.{name}"] = shape
    return shapes


def write_random_model(path: str) -> None:
    # These are imported here so that a runner that only downloads or measures doesn't need them.
    import gguf
    import numpy

    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(2048)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(HIDDEN)
    writer.add_block_count(LAYERS)
    writer.add_head_count(8)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_vocab_size(VOCABULARY)
    writer.add_tokenizer_model("none")

    rng = numpy.random.default_rng(0)
    for name, shape in tensor_shapes().items():
        weights = rng.normal(0, 0.02, shape).astype("float32")
        writer.add_tensor(f"{name}.weight", weights)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def download(repository: str, quantization: str, model: Path) -> None:
    with urllib.request.urlopen(f"{HUB}/api/models/{repository}") as reply:
        files = [entry["rfilename"] for entry in json.load(reply)["siblings"]]

    ending = f"{quantization.lower()}.gguf"
    fitting = [name for name in files if name.lower().endswith(ending)]
    if not fitting:
        listed = ", ".join(files)
        sys.exit(f"{repository} has no single file for {quantization}. Its files: {listed}")

    urllib.request.urlretrieve(f"{HUB}/{repository}/resolve/main/{fitting[0]}", model)


def export(cell: dict[str, Any], folder: Path) -> None:
    """Puts the cell's model, whose name is REPOSITORY:QUANTIZATION, in the folder."""
    repository, quantization = cell["model"].split(":")
    model = folder / "model.gguf"
    folder.mkdir(parents=True, exist_ok=True)

    if repository.startswith("random/"):
        write_random_model("full.gguf")
        command = ["llama-quantize", "full.gguf", str(model), quantization]
        subprocess.run(command, check=True, capture_output=True)
    else:
        download(repository, quantization, model)


def run(cell: dict[str, Any], folder: Path, results: Path) -> None:
    """Runs llama-bench, with each of the config's args as a flag."""
    command = ["llama-bench", "--model", str(folder / "model.gguf"), "--output", "json", *TESTS]
    for name, value in cell["args"].items():
        command += [f"--{name}", str(value)]

    with results.open("w") as output:
        subprocess.run(command, check=True, stdout=output)


def main() -> None:
    cell = json.loads(os.environ["CELL"])
    command = sys.argv[1]
    folder = Path(sys.argv[2])

    if command == "export":
        export(cell, folder)
    elif command == "run":
        run(cell, folder, results=Path(sys.argv[3]))
    else:
        sys.exit(f"Unknown command '{command}'. Use export or run.")


if __name__ == "__main__":
    main()
