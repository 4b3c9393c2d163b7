"""Writes a small Llama with seeded random weights, which needs no download."""

from __future__ import annotations

from pathlib import Path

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


def write(path: Path) -> None:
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
    # Later builds also call this "none", which earlier ones refuse.
    writer.add_tokenizer_model("no_vocab")

    rng = numpy.random.default_rng(0)
    for name, shape in tensor_shapes().items():
        weights = rng.normal(0, 0.02, shape).astype("float32")
        writer.add_tensor(f"{name}.weight", weights)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
