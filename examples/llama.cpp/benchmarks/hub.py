"""Downloads one quantization of a GGUF model from Hugging Face."""

from __future__ import annotations

import json
import os
import re
import sys
import urllib.request
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")

# llama-gguf-split names the parts of a large model NAME-00001-of-00003.gguf, and so on.
GGUF = re.compile(r"(?P<name>.+?)(?P<part>-\d{5}-of-(?P<parts>\d{5}))?\.gguf", re.IGNORECASE)


def models_among(files: list[str]) -> dict[str, list[re.Match[str]]]:
    """The files of each model, by its name."""
    models = defaultdict(list)
    for match in filter(None, map(GGUF.fullmatch, sorted(files))):
        # A vision model's projector is a GGUF file too, and is often the only one in F16.
        if "mmproj" not in match["name"].lower():
            models[match["name"]].append(match)
    return models


def choose(files: list[str], tag: str) -> list[re.Match[str]]:
    """The files, in order, of the one model whose name ends with the tag as a whole word."""
    models = models_among(files)
    ending = re.compile(rf"(^|[-._/]){re.escape(tag)}$", re.IGNORECASE)
    fitting = [name for name in models if ending.search(name)]

    if not fitting:
        sys.exit(f"No model ends with {tag}. There are: {', '.join(models) or 'none'}.")
    if len(fitting) > 1:
        sys.exit(f"Several models end with {tag}: {', '.join(fitting)}. Give a longer ending.")

    found = models[fitting[0]]
    whole = [match for match in found if not match["part"]]
    if whole:
        return whole[:1]

    count = int(found[0]["parts"])
    expected = [f"-{number:05}-of-{count:05}" for number in range(1, count + 1)]
    if [match["part"].lower() for match in found] != expected:
        sys.exit(f"The files of {fitting[0]} are not its {count} parts. Choose another model.")
    return found


def download(repository: str, tag: str, folder: Path) -> None:
    """Writes model.gguf, or model-00001-of-0000N.gguf and its siblings."""
    try:
        with urllib.request.urlopen(f"{HUB}/api/models/{repository}") as reply:
            listing = json.load(reply)
        files = [entry["rfilename"] for entry in listing["siblings"]]

        for match in choose(files, tag):
            url = f"{HUB}/{repository}/resolve/{listing['sha']}/{quote(match.string)}"
            part = (match["part"] or "").lower()
            urllib.request.urlretrieve(url, folder / f"model{part}.gguf")
    except OSError as error:
        sys.exit(f"{repository} can't be downloaded ({error}). Check that it is a public model.")
