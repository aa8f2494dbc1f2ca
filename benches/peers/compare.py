"""Times boardmath beside established tools, checks the answers, and prints one table.

Every peer is tried on every case that it can hold. The likeliest winners go first; the others are
stopped once they have taken three times as long as the fastest right one.
"""

import argparse
import json
import math
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import scipy.sparse as sp

import workloads as w
from measure import Timing, measure
from peers import DENSE_LIMIT, DENSE_PEERS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
FOLDER = ROOT / "target" / "peers" / "workloads"

PEER_TOLERANCE = 1e-5
"""Ten times the precision that Storm aims at by default."""
OUR_TOLERANCE = 1e-9

NATURAL, COLAMD, MMD = SUPERLU = ("superlu-natural", "superlu-colamd", "superlu-mmd")
BICGSTAB, STORM = "scipy-bicgstab", "storm"
TASK_PEERS = {
    "mean": (*DENSE_PEERS, BICGSTAB, STORM, *SUPERLU),
    "elimination": (*DENSE_PEERS, *SUPERLU),
    "cdf": ("scipy-loop",),
    "exact": ("python-flint",),
}

# Each workload from a seed, and the peers that are given all the time they need.
WORKLOADS: dict[str, tuple[Callable[[int], w.Workload], tuple[str, ...]]] = {
    "classic": (lambda _: w.classic(), DENSE_PEERS),
    "near-jumps-1e6": (lambda seed: w.board(10**6, 30, seed), (NATURAL,)),
    "far-jumps-1e5": (lambda seed: w.board(10**5, 10**5, seed), (STORM,)),
    "far-jumps-1e6": (lambda seed: w.board(10**6, 10**6, seed), (STORM,)),
    "wide-die-1e4": (lambda seed: w.board(10**4, 10**4, seed, sides=1000), (BICGSTAB,)),
    "dense-100": (lambda seed: w.dense(100, seed), DENSE_PEERS),
    "dense-2000": (lambda seed: w.dense(2000, seed), (*DENSE_PEERS, NATURAL)),
    "grid-500": (lambda seed: w.lattice(500, 2, seed), (MMD,)),
    "lattice-3d-40": (lambda seed: w.lattice(40, 3, seed), (BICGSTAB, MMD)),
    "queues-40": (lambda seed: w.queues(40, seed), (BICGSTAB, MMD)),
    "expander-2e5": (lambda seed: w.expander(200_000, seed), (BICGSTAB,)),
    "stiff-expander-1e5": (lambda seed: w.stiff_expander(10**5, seed), ()),
    "layered-1e6": (lambda seed: w.layered(50_000, 20, seed), (NATURAL, COLAMD)),
    "hub-1e6": (lambda seed: w.hub(10**6, seed), (BICGSTAB,)),
    "shuffled-grid-500": (lambda seed: w.shuffled(w.lattice(500, 2, seed), seed), (COLAMD,)),
    "shuffled-layered-1e6": (lambda seed: w.shuffled(w.layered(50_000, 20, seed), seed), (COLAMD,)),
}
CASES = [*WORKLOADS, "dense-2000:elimination", "classic:cdf", "far-jumps-1e5:cdf", "classic:exact"]


@dataclass
class Outcome:
    case: str
    ours: Timing | str
    right: dict[str, Timing]
    wrong: dict[str, Timing]
    is_confirmed: bool
    """Whether a peer, or a mean known beforehand, bears out our answer."""


def agree(answer: str, reference: str, tolerance: float) -> bool:
    if "/" in answer + reference:
        return answer == reference
    return math.isclose(float(answer), float(reference), rel_tol=tolerance)


def build_ours() -> str:
    """Builds ours.rs as `cargo bench` would, and gives the program's path."""
    command = "cargo build --release --features full --bench ours --message-format json"
    built = subprocess.run(command.split(), cwd=ROOT, stdout=subprocess.PIPE, check=True)
    programs = (json.loads(line).get("executable") for line in built.stdout.splitlines())
    return str(next(filter(None, programs)))


def log(case: str, solver: str, result: Timing | str) -> None:
    if isinstance(result, Timing):
        result = f"{duration(result.seconds):>9}  {result.answer[:24]}"
    print(f"{case:24} {solver:16} {result}", file=sys.stderr)


def run_case(case: str, program: str, seed: int, limit: float) -> Outcome:
    name, _, task = case.partition(":")
    task = task or "mean"
    make, favourites = WORKLOADS[name]
    workload = make(seed)
    matrix, saved = workload.matrix(), FOLDER / f"{name}.npz"
    sp.save_npz(saved, matrix, compressed=False)

    ours = measure([program, task, str(workload.write(FOLDER / name))], limit)
    log(case, "boardmath", ours)
    reference = ours.answer if isinstance(ours, Timing) else None
    outcome = Outcome(case, ours, right={}, wrong={}, is_confirmed=False)
    known = str(workload.known_mean) if workload.known_mean and task != "cdf" else None
    if known:
        outcome.is_confirmed = reference is not None and agree(reference, known, OUR_TOLERANCE)

    fits_dense = matrix.shape[0] <= DENSE_LIMIT
    peers = [peer for peer in TASK_PEERS[task] if fits_dense or peer not in DENSE_PEERS]
    for peer in sorted(peers, key=lambda peer: peer not in favourites):
        fastest = min((timing.seconds for timing in outcome.right.values()), default=limit / 12)
        patience = limit if peer in favourites or len(peers) == 1 else max(1.0, 3 * fastest)
        result = measure([sys.executable, str(HERE / "peers.py"), peer, str(saved)], patience)
        log(case, peer, result)
        if isinstance(result, Timing):
            is_right = agree(result.answer, known or reference or result.answer, PEER_TOLERANCE)
            (outcome.right if is_right else outcome.wrong)[peer] = result
    if reference and not known:
        outcome.is_confirmed = bool(outcome.right)
    saved.unlink()
    return outcome


def duration(seconds: float) -> str:
    scale, unit = next((s, u) for s, u in ((1, "s"), (1e-3, "ms"), (0, "µs")) if seconds >= s)
    return f"{figure(seconds / (scale or 1e-6))} {unit}"


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def brief(answer: str) -> str:
    return "another fraction" if "/" in answer else f"{float(answer):.6g}"


def deviation(answer: str, reference: str) -> str:
    """Blank within our own promise, where it could be either side's."""
    if agree(answer, reference, OUR_TOLERANCE):
        return ""
    return f"{abs(float(answer) / float(reference) - 1):.0e}"


def table_row(outcome: Outcome) -> list[str]:
    ours = outcome.ours
    wrong = ", ".join(f"{peer} ({brief(timing.answer)})" for peer, timing in outcome.wrong.items())
    if isinstance(ours, str):
        return [outcome.case, ours, "", "", "", "", "", "", wrong]
    peer = min(outcome.right, key=lambda peer: outcome.right[peer].seconds, default=None)
    superlu = [outcome.right[peer].added_megabytes for peer in SUPERLU if peer in outcome.right]
    return [
        outcome.case,
        duration(ours.seconds) + ("" if outcome.is_confirmed else " (unconfirmed)"),
        peer or "none",
        duration(outcome.right[peer].seconds) if peer else "",
        deviation(outcome.right[peer].answer, ours.answer) if peer else "",
        f"{figure(outcome.right[peer].seconds / ours.seconds)}x" if peer else "",
        f"{ours.added_megabytes:.0f} ({ours.total_megabytes:.0f})",
        f"{min(superlu):.0f}" if superlu else "",
        wrong,
    ]


def print_table(outcomes: list[Outcome]) -> None:
    header = ["Case", "boardmath", "Fastest right peer", "Its time", "Its error", "Ratio"]
    rows = [[*header, "Our MB", "SuperLU MB", "Wrong peers"], *map(table_row, outcomes)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")
    print("\nMB: what a solve adds to its process at the peak (and our whole process).")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="cases: " + " ".join(CASES))
    parser.add_argument("cases", nargs="*", default=CASES, help="WORKLOAD or WORKLOAD:TASK")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=20.0, help="most seconds for one solver")
    parser.add_argument(
        "--write-only", action="store_true", help="save the workloads for benches/markov.rs"
    )
    args = parser.parse_args()
    for case in args.cases:
        name, _, task = case.partition(":")
        if name not in WORKLOADS or (task and task not in TASK_PEERS):
            parser.error(f"no case {case}: choose from {' '.join(CASES)}")

    FOLDER.mkdir(parents=True, exist_ok=True)
    if args.write_only:
        for name in {case.partition(":")[0] for case in args.cases}:
            print(WORKLOADS[name][0](args.seed).write(FOLDER / name))
        return
    program = build_ours()
    outcomes = [run_case(case, program, args.seed, args.limit) for case in args.cases]
    print_table(outcomes)
    if unconfirmed := [outcome.case for outcome in outcomes if not outcome.is_confirmed]:
        sys.exit(f"boardmath has no confirmed answer for {', '.join(unconfirmed)}")


if __name__ == "__main__":
    main()
