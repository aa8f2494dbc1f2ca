"""Times boardmath beside established tools, checks the answers, and prints one table.

Every peer is tried on every case that it can hold. The likeliest winners go first; the others are
stopped once they have taken three times as long as the fastest right one.
"""

import argparse
import json
import subprocess
import sys
import textwrap
from pathlib import Path

from cases import FOLDER, GROUPS, QVBS_GROUPS, ROOT, WORKLOADS, Case, Setting, prepare, select
from measure import Timing, measure
from report import OUR_TOLERANCE, Outcome, agree, duration, print_report

PEER_TOLERANCE = 1e-5
"""Ten times the precision that Storm aims at by default."""


def build_ours() -> str:
    """Builds ours.rs as `cargo bench` would, and gives the program's path."""
    command = "cargo build --release --features full --bench ours --message-format json"
    built = subprocess.run(command.split(), cwd=ROOT, stdout=subprocess.PIPE, check=True)
    programs = (json.loads(line).get("executable") for line in built.stdout.splitlines())
    return str(next(filter(None, programs)))


def logged(case: str, solver: str, command: list[str], limit: float) -> Timing | str:
    result = text = measure(command, limit)
    if isinstance(result, Timing):
        text = f"{duration(result.seconds):>9}  {result.answer[:24]}"
    print(f"{case:30} {solver:18} {text}", file=sys.stderr)
    return result


def is_within(answer: str, bounds: tuple[float, float], tolerance: float) -> bool:
    nearest = min(max(bounds[0], float(answer)), bounds[1])
    return agree(answer, str(nearest), tolerance)


def run_case(name: str, case: Case, limit: float) -> Outcome:
    ours = logged(name, "boardmath", case.ours, limit)
    outcome, answer = Outcome(name, ours), ours.answer if isinstance(ours, Timing) else None
    outcome.aside = {work: logged(name, work, run, limit) for work, run in case.aside.items()}

    def is_right(result: Timing) -> bool:
        if case.known:
            return is_within(result.answer, case.known, PEER_TOLERANCE)
        return agree(result.answer, answer or result.answer, PEER_TOLERANCE)

    for peer in sorted(case.peers, key=lambda peer: peer not in case.favourites):
        fastest = min((timing.seconds for timing in outcome.ranked.values()), default=limit / 12)
        is_favourite = peer in case.favourites or len(case.peers) == 1
        patience = limit if is_favourite else min(limit, max(1.0, 3 * fastest))
        result = logged(name, peer, case.peers[peer], patience)
        if isinstance(result, Timing):
            if not is_right(result):
                outcome.wrong[peer] = result
            if is_right(result) or case.ranks_wrong_peers:
                outcome.ranked[peer] = result
        elif result.startswith("over"):
            outcome.stopped_after = min(patience, outcome.stopped_after or patience)

    if answer and case.known:
        outcome.confirmed_by = "known" if is_within(answer, case.known, OUR_TOLERANCE) else None
    elif answer:
        outcome.confirmed_by = next((p for p in outcome.ranked if p not in outcome.wrong), None)
        if case.referee and not outcome.confirmed_by:
            verdict = logged(name, "referee", case.referee, limit)
            if isinstance(verdict, Timing) and is_right(verdict):
                outcome.confirmed_by = "referee"
    if case.scratch:
        case.scratch.unlink()
    return outcome


def main() -> None:
    groups = "\n".join(
        textwrap.fill(
            f"{group}: {' '.join(names)}", 100, subsequent_indent="    ", break_on_hyphens=False
        )
        for group, names in GROUPS.items()
    )
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=groups, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", help="groups or cases from below, or QVBS models")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=60.0, help="most seconds for one solver")
    parser.add_argument(
        "--qvbs", type=Path, help="the benchmark set's folder of dtmc, ctmc and mdp"
    )
    parser.add_argument("--exports", type=Path, help="where QVBS models are kept between runs")
    parser.add_argument(
        "--write-only", action="store_true", help="save the workloads for benches/markov.rs"
    )
    args = parser.parse_args()
    everything = ["chains", "medians", "games", *(QVBS_GROUPS if args.qvbs or args.exports else [])]
    words = args.cases or everything
    if unknown := [word for word in words if not select(word)]:
        parser.error(f"no case {unknown[0]}: choose from\n{groups}")
    names = dict.fromkeys(name for word in words for name in select(word))

    FOLDER.mkdir(parents=True, exist_ok=True)
    if args.write_only:
        for name in WORKLOADS.keys() & {name.partition(":")[0] for name in names}:
            print(WORKLOADS[name][0](args.seed).write(FOLDER / name))
        return
    setting = Setting(build_ours(), args.seed, args.qvbs, args.exports or FOLDER.parent / "qvbs")
    outcomes = []
    for name in names:
        case = prepare(name, setting)
        outcomes.append(run_case(name, case, args.limit * case.patience))
    print_report(outcomes)
    if unconfirmed := [outcome.case for outcome in outcomes if not outcome.confirmed_by]:
        sys.exit(f"boardmath has no confirmed answer for {', '.join(unconfirmed)}")


if __name__ == "__main__":
    main()
