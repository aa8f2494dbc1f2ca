"""The outcome of a case, and the tables that show it."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from cases import QUESTIONS, QVBS_GROUPS, SUPERLU
from measure import Timing

OUR_TOLERANCE = 1e-9


@dataclass
class Outcome:
    case: str
    ours: Timing | str
    ranked: dict[str, Timing] = field(default_factory=dict)
    wrong: dict[str, Timing] = field(default_factory=dict)
    stopped_after: float | None = None
    """The shortest time for which a peer ran without an answer."""
    confirmed_by: str | None = None
    """The known value, or a peer that bears out our answer."""
    aside: dict[str, Timing | str] = field(default_factory=dict)

    @property
    def fastest(self) -> str | None:
        return min(self.ranked, key=lambda peer: self.ranked[peer].seconds, default=None)

    @property
    def peer_seconds(self) -> float | None:
        """The time of the fastest peer or, if all were stopped, a bound from below."""
        return self.ranked[self.fastest].seconds if self.fastest else self.stopped_after


def agree(answer: str, reference: str, tolerance: float) -> bool:
    if "/" in answer + reference:
        return answer == reference
    return math.isclose(float(answer), float(reference), rel_tol=tolerance)


def duration(seconds: float) -> str:
    scale, unit = next((s, u) for s, u in ((1, "s"), (1e-3, "ms"), (0, "µs")) if seconds >= s)
    return f"{_figure(seconds / (scale or 1e-6))} {unit}"


def _figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def _brief(answer: str) -> str:
    return "another fraction" if "/" in answer else f"{float(answer):.6g}"


def _deviation(answer: str, reference: str) -> str:
    """Blank within our own promise, where it could be either side's."""
    if agree(answer, reference, OUR_TOLERANCE):
        return ""
    return f"{abs(float(answer) - float(reference)) / (abs(float(reference)) or 1):.0e}"


def _ratio(outcomes: list[Outcome]) -> float | None:
    """The peers' time for some cases over ours, unless either side has none."""
    ours = [outcome.ours.seconds for outcome in outcomes if isinstance(outcome.ours, Timing)]
    theirs = [seconds for outcome in outcomes if (seconds := outcome.peer_seconds)]
    return sum(theirs) / sum(ours) if len(ours) == len(theirs) == len(outcomes) else None


def _shown(ratio: float | None, outcomes: list[Outcome]) -> str:
    is_bound = not all(outcome.ranked for outcome in outcomes)
    return f"{'over ' * is_bound}{_figure(ratio)}x" if ratio else "none"


def _row(outcome: Outcome) -> list[str]:
    ours, peer = outcome.ours, outcome.fastest
    wrong = ", ".join(f"{peer} ({_brief(timing.answer)})" for peer, timing in outcome.wrong.items())
    if isinstance(ours, str):
        return [outcome.case, ours, *[""] * 8, wrong]
    theirs = outcome.ranked[peer] if peer else None
    superlu = [outcome.ranked[peer].added_megabytes for peer in SUPERLU if peer in outcome.ranked]
    return [
        outcome.case,
        duration(ours.seconds),
        outcome.confirmed_by or "NOTHING",
        peer or "none",
        duration(theirs.seconds) if theirs else "",
        _deviation(theirs.answer, ours.answer) if theirs else "",
        _shown(_ratio([outcome]), [outcome]),
        f"{ours.added_megabytes:.0f} ({ours.total_megabytes:.0f})",
        f"{theirs.added_megabytes:.0f}" if theirs else "",
        f"{min(superlu):.0f}" if superlu else "",
        wrong,
    ]


def _print_means(group: str, outcomes: list[Outcome]) -> None:
    """The geometric mean of the ratios. With choices, each model's questions are summed first."""
    units: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        model = outcome.case.partition(":")[0]
        units[model if group == "qvbs-choices" else outcome.case].append(outcome)
    ratios = {name: ratio for name, unit in units.items() if (ratio := _ratio(unit))}
    if ratios:
        mean = _shown(statistics.geometric_mean(ratios.values()), outcomes)
        worst = min(ratios, key=lambda name: ratios[name])
        least = _shown(ratios[worst], units[worst])
        print(f"{group}: geometric mean {mean} of {len(ratios)}, and least {least} ({worst})")
    for name, unit in units.items():
        if group == "qvbs-choices" or name not in ratios:
            print(f"  {name}: {_shown(ratios.get(name), unit)}")


def print_report(outcomes: list[Outcome]) -> None:
    header = ["Case", "boardmath", "Confirmed by", "Fastest peer", "Its time", "Its error", "Ratio"]
    rows = [[*header, "Our MB", "Its MB", "SuperLU MB", "Wrong peers"], *map(_row, outcomes)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")
    print("\nMB: what a solve adds to its process at the peak (and our whole process).")
    for outcome in outcomes:
        for work, result in outcome.aside.items():
            taken = duration(result.seconds) if isinstance(result, Timing) else result
            print(f"{outcome.case}: {work}, which is not counted above, takes {taken}")
    for group in QVBS_GROUPS:
        _print_means(group, [each for each in outcomes if QUESTIONS.get(each.case) == group])
