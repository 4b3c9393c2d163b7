"""Finds or builds the llama.cpp of the side in whose checkout the command runs.

PATH is never searched. It is the same for both sides, so every change would be "unchanged".
"""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# The side's own file, with one line: the folder of llama.cpp's source, or of its programs.
PIN = Path("benchmarks/llama.path")
USUAL_SOURCES = ["llama.cpp", "*/llama.cpp"]
BUILDS = Path("build-benchmatrix")

# An export may run on another machine. So its programs need no library from the build folder,
# no curl or OpenSSL, and no instruction that only the building CPU has.
CMAKE_FLAGS = [
    "-DCMAKE_BUILD_TYPE=Release",
    "-DBUILD_SHARED_LIBS=OFF",
    "-DLLAMA_CURL=OFF",
    "-DLLAMA_OPENSSL=OFF",
    "-DGGML_NATIVE=OFF",
]


def is_source(folder: Path) -> bool:
    # llama-bench was once among the examples.
    return any((folder / part / "llama-bench").is_dir() for part in ["tools", "examples"])


def own_folder() -> Path:
    """The folder of this side's llama.cpp, as source or as programs."""
    if PIN.is_file():
        lines = PIN.read_text(encoding="utf-8-sig").strip().splitlines()
        if len(lines) != 1:
            sys.exit(f"{PIN} has {len(lines)} lines. Write one, with llama.cpp's folder.")
        return Path(lines[0]).expanduser()

    if is_source(Path()):
        return Path()

    usual = [folder for pattern in USUAL_SOURCES for folder in Path().glob(pattern)]
    sources = sorted(filter(is_source, usual))
    if len(sources) != 1:
        sys.exit(f"This side has {len(sources)} copies of llama.cpp. Commit one's folder in {PIN}.")
    return sources[0]


def build(source: Path, names: list[str], extra_flags: str) -> Path:
    """Builds these programs, and returns their folder."""
    if not shutil.which("cmake"):
        sys.exit("cmake is not on PATH. Install it, to build this side's llama.cpp.")

    # The side's exports share one build, which git is told to ignore.
    BUILDS.mkdir(exist_ok=True)
    (BUILDS / ".gitignore").write_text("*\n")

    # CMake would keep an earlier config's flags, and the old default of an option that changed.
    (BUILDS / "CMakeCache.txt").unlink(missing_ok=True)

    flags = [*CMAKE_FLAGS, *shlex.split(extra_flags)]
    jobs = str(os.cpu_count() or 1)
    call(["cmake", "-S", str(source), "-B", str(BUILDS), *flags])
    call(["cmake", "--build", str(BUILDS), "--parallel", jobs, "--target", *names])
    return BUILDS / "bin"


def export(names: list[str], extra_flags: str, folder: Path) -> None:
    """Puts the programs in the export, unless this side names ready-made ones."""
    source = own_folder()
    if not is_source(source):
        return

    built = build(source, names, extra_flags)
    for name in names:
        shutil.copy(built / name, folder)


def find(name: str, export_folder: Path) -> str:
    """The full path of one of this side's programs."""
    own = own_folder()
    folder = export_folder if is_source(own) else own

    # Ready-made programs stay where they are, since they find their libraries from there.
    program = folder.absolute() / name
    if not program.is_file():
        sys.exit(f"There is no {program}. Install it there, or correct {PIN}.")
    return str(program)


def call(command: list[str]) -> None:
    """Runs a program. If it fails, the log ends with its own words and not with a traceback."""
    code = subprocess.run(command, check=False).returncode
    if code != 0:
        sys.exit(f"{Path(command[0]).name} exited with {code}.")
