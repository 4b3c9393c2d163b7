"""Runs a program of the export on an Android phone: on_phone.py PROGRAM [ARGUMENT...].

The phone's serial number is the cell's pool. What the program prints is the run's results.
"""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from pathlib import Path

# adb's user may run programs from /data/local/tmp without root.
FOLDER = "/data/local/tmp/benchmatrix"


def adb(*words: str) -> bytes:
    """Returns what adb printed. If it fails, the log ends with that and not with a traceback."""
    command = ["adb", "-s", os.environ["BENCH_POOL"], *words]
    try:
        finished = subprocess.run(command, check=False, stdout=subprocess.PIPE)
    except FileNotFoundError:
        sys.exit("adb is not on PATH. Install Android's platform tools.")

    if finished.returncode != 0:
        sys.stderr.buffer.write(finished.stdout)
        sys.exit(f"adb {words[0]} exited with {finished.returncode}.")
    return finished.stdout


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit("Name the program to run on the phone, such as ./bench.")
    if not os.environ.get("BENCH_POOL"):
        sys.exit("The cell has no pool. Put the phone's serial number in its device's pools.")

    # The sides take turns, so the folder holds the other side's files as often as not.
    adb("shell", f"rm -rf {FOLDER}")
    adb("push", os.environ["BENCH_EXPORT"], FOLDER)

    # adb hands its words to the phone's shell unquoted.
    printed = adb("shell", f"cd {FOLDER} && exec {shlex.join(sys.argv[1:])}")

    # With results left on stdout, a program that gave none would be timed, cable and all.
    Path(os.environ["BENCH_RESULTS"]).write_bytes(printed)


if __name__ == "__main__":
    main()
