"""Exports the torchvision model $BENCH_MODEL for ExecuTorch, into the folder $BENCH_EXPORT.

Each side runs its own copy of this file, so it is what an A/B run compares.
"""

from __future__ import annotations

import os
from pathlib import Path

import torch
import torchvision
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.backends.xnnpack.quantizer.xnnpack_quantizer import (
    XNNPACKQuantizer,
    get_symmetric_quantization_config,
)
from executorch.exir import to_edge_transform_and_lower
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e

IMAGES = 4
IMAGE_SHAPE = (1, 3, 224, 224)

# Without a partitioner, every operator runs on the portable kernels.
PARTITIONERS = {"portable": [], "xnnpack": [XnnpackPartitioner()]}


def seeded_images() -> list[torch.Tensor]:
    """Noise, with a tint of its own for each image, so that their outputs differ."""
    return [torch.randn(IMAGE_SHAPE) + torch.randn(1, 3, 1, 1) for _ in range(IMAGES)]


def seeded_model(name: str, images: list[torch.Tensor]) -> torch.nn.Module:
    model = torchvision.models.get_model(name, weights=None).eval()

    # With untrained batch norms a signal dies out, and every image gets the same output. No check
    # could then tell a right model from a wrong one. So they learn these images' statistics.
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = None
            layer.train()
    model(torch.cat(images))

    return model.eval()


def quantized(model: torch.nn.Module, images: list[torch.Tensor]) -> torch.nn.Module:
    """The model with 8-bit weights and activations, calibrated on the images."""
    quantizer = XNNPACKQuantizer()
    quantizer.set_global(get_symmetric_quantization_config(is_per_channel=True))
    observed = prepare_pt2e(torch.export.export(model, (images[0],)).module(), quantizer)

    for image in images:
        observed(image)
    return convert_pt2e(observed)


def main() -> None:
    folder = Path(os.environ["BENCH_EXPORT"])
    partitioners = PARTITIONERS[os.environ["BENCH_ARG_DELEGATE"]]

    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    images = seeded_images()
    model = seeded_model(os.environ["BENCH_MODEL"], images)

    # The right answers are those of PyTorch itself, before anything is quantized or lowered.
    expected = [model(image) for image in images]
    torch.save({"images": images, "expected": expected}, folder / "reference.pt")

    if os.environ["BENCH_ARG_DTYPE"] == "int8":
        model = quantized(model, images)

    graph = torch.export.export(model, (images[0],))
    program = to_edge_transform_and_lower(graph, partitioner=partitioners).to_executorch()
    (folder / "model.pte").write_bytes(program.buffer)


if __name__ == "__main__":
    main()
