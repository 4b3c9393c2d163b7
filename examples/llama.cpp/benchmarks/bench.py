"""Gets a GGUF model, and measures it with llama-bench. llama.cpp's programs must be on PATH."""

import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path

TESTS = ["--n-prompt", "128", "--n-gen", "32", "--repetitions", "3"]


def write_random_model(path, width=512, hidden=1536, layers=4, vocabulary=2048):
    import gguf
    import numpy

    writer, draw = gguf.GGUFWriter(path, "llama"), numpy.random.default_rng(0)
    writer.add_context_length(2048)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(hidden)
    writer.add_block_count(layers)
    writer.add_head_count(8)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_vocab_size(vocabulary)
    writer.add_tokenizer_model("none")
    block = {"attn_norm": [width], "ffn_norm": [width], "ffn_down": [width, hidden]}
    block |= {f"ffn_{name}": [hidden, width] for name in ("gate", "up")}
    block |= {f"attn_{name}": [width, width] for name in ("q", "k", "v", "output")}
    shapes = {"token_embd": [vocabulary, width], "output_norm": [width], "output": [vocabulary, width]}
    shapes |= {f"blk.{layer}.{name}": shape for layer in range(layers) for name, shape in block.items()}
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", draw.normal(0, 0.02, shape).astype("float32"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def export(cell, folder):
    repository, quantization = cell["model"].split(":")
    model = folder / "model.gguf"
    folder.mkdir(parents=True, exist_ok=True)
    if repository.startswith("random/"):
        write_random_model("full.gguf")
        subprocess.run(["llama-quantize", "full.gguf", model, quantization], check=True, capture_output=True)
        return
    with urllib.request.urlopen(f"https://huggingface.co/api/models/{repository}") as reply:
        files = [entry["rfilename"] for entry in json.load(reply)["siblings"]]
    fitting = [name for name in files if name.lower().endswith(f"{quantization.lower()}.gguf")]
    if not fitting:
        sys.exit(f"{repository} has no single file for {quantization}. Its files: {', '.join(files)}")
    urllib.request.urlretrieve(f"https://huggingface.co/{repository}/resolve/main/{fitting[0]}", model)


def run(cell, folder, results):
    flags = [word for name, value in cell["args"].items() for word in (f"--{name}", str(value))]
    with results.open("w") as output:
        command = ["llama-bench", "--model", folder / "model.gguf", "--output", "json", *TESTS, *flags]
        subprocess.run(command, check=True, stdout=output)


if __name__ == "__main__":
    {"export": export, "run": run}[sys.argv[1]](json.loads(os.environ["CELL"]), *map(Path, sys.argv[2:]))
