"""Times one solver in a process of its own, and reads that process's memory (on Linux)."""

import re
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

ENOUGH_SECONDS = 1.0
FEWEST_BATCHES = 3
LONG_SECONDS = 10.0
"""No run is begun after so long."""


@dataclass
class Timing:
    seconds: float
    """The best of several runs."""
    answer: str
    added_megabytes: float
    """How far the process grew at its peak, beyond the ready-made input."""
    total_megabytes: float


def _megabytes(pid: int, field: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    found = re.search(rf"{field}:\s*(\d+) kB", status)
    return int(found[1]) * 1024 / 1e6 if found else float("nan")


def measure(command: list[str], limit: float) -> Timing | str:
    """Gives the timing of the runs that end within `limit` seconds, or why there is none."""
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as child,
    ):
        out_of_time = threading.Event()

        def give_up() -> None:
            out_of_time.set()
            child.kill()

        stop = threading.Timer(limit, give_up)
        try:
            timing = _time(child, stop)
        finally:
            stop.cancel()
            child.kill()
        errors.seek(0)
        last_words = errors.read().strip().rpartition("\n")[2]
    return timing or (f"over {limit:.2g} s" if out_of_time.is_set() else f"failed: {last_words}")


def _time(child: subprocess.Popen[str], stop: threading.Timer) -> Timing | None:
    assert child.stdin and child.stdout
    if not child.stdout.readline():
        return None
    # Forget the peak of preparing the input.
    Path(f"/proc/{child.pid}/clear_refs").write_text("5")
    before = _megabytes(child.pid, "VmRSS")
    stop.start()
    print(file=child.stdin, flush=True)

    began = time.monotonic()
    times: list[float] = []
    for line in child.stdout:
        seconds, answer = line.split()
        if not times:
            peak = _megabytes(child.pid, "VmHWM")
        times.append(float(seconds))
        spent = time.monotonic() - began
        if spent > (ENOUGH_SECONDS if len(times) >= FEWEST_BATCHES else LONG_SECONDS):
            break
    return Timing(min(times), answer, peak - before, peak) if times else None
