"""What is compared: for each case, the commands that solve it, and its answer if that is known."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import scipy.sparse as sp

import qvbs
import workloads as w
from peers import DENSE_LIMIT, DENSE_PEERS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
FOLDER = ROOT / "target" / "peers" / "workloads"

NATURAL, COLAMD, MMD = SUPERLU = ("superlu-natural", "superlu-colamd", "superlu-mmd")
PYAMG = ("pyamg-classical", "pyamg-smoothed")
BICGSTAB, PARDISO, STORM = "scipy-bicgstab", "pardiso", "storm"
TASK_PEERS = {
    "mean": (*DENSE_PEERS, BICGSTAB, STORM, *PYAMG, PARDISO, *SUPERLU),
    "elimination": (*DENSE_PEERS, PARDISO, *SUPERLU),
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
    "grid-500": (lambda seed: w.lattice(500, 2, seed), (PARDISO, MMD)),
    "grid-1200": (lambda seed: w.lattice(1200, 2, seed), (*PYAMG, PARDISO)),
    "lattice-3d-40": (lambda seed: w.lattice(40, 3, seed), (BICGSTAB, MMD)),
    "lattice-3d-80": (lambda seed: w.lattice(80, 3, seed), PYAMG),
    "queues-40": (lambda seed: w.queues(40, seed), (*PYAMG, BICGSTAB, MMD)),
    "rare-queues-60": (lambda _: w.rare_queues(60, 1.4442749924e31), ()),
    "rare-queues-80": (lambda _: w.rare_queues(80, 4.1421402252e41), ()),
    "expander-2e5": (lambda seed: w.expander(200_000, seed), (BICGSTAB,)),
    "stiff-expander-1e5": (lambda seed: w.stiff_expander(10**5, seed), ()),
    "layered-1e6": (lambda seed: w.layered(50_000, 20, seed), (NATURAL, COLAMD)),
    "hub-1e6": (lambda seed: w.hub(10**6, seed), (BICGSTAB,)),
    "shuffled-grid-500": (lambda seed: w.shuffled(w.lattice(500, 2, seed), seed), (COLAMD,)),
    "shuffled-layered-1e6": (lambda seed: w.shuffled(w.layered(50_000, 20, seed), seed), (COLAMD,)),
}

# The side and the dimensions of each walk, and its median from the sine series.
MEDIANS = {
    "ruin-100": (99, 1, 1894),
    "ruin-5000": (4999, 1, 4734348),
    "lattice-500": (500, 2, 59514),
}

# The first player's chance, by exact fractions or by iteration from both sides to 1e-16.
GAMES = {
    "pig-10": 7776 / 10961,
    "pig-100": 0.5305927252737469,
    "ur-2": 0.518572907495659,
    "ur-3": 0.516201102238256,
}


def _qvbs_group(model: str, kind: str) -> str:
    if model.startswith("mdp-"):
        return "qvbs-choices"
    return "qvbs-timed" if kind in ("within", "by", "at") else "qvbs-means"


QUESTIONS = {
    f"{model}:{asked}": _qvbs_group(model, kind)
    for model, instance in qvbs.INSTANCES.items()
    for asked, kind in instance.kinds.items()
}
QVBS_GROUPS = ("qvbs-means", "qvbs-timed", "qvbs-choices")
OTHER_TASKS = ["dense-2000:elimination", "classic:cdf", "far-jumps-1e5:cdf", "classic:exact"]
GROUPS = {
    "chains": [*WORKLOADS, *OTHER_TASKS],
    "medians": ["ruin-5000", "lattice-500"],
    "games": ["pig-100", "ur-3"],
    **{group: [name for name in QUESTIONS if QUESTIONS[name] == group] for group in QVBS_GROUPS},
    "smoke": ["classic", "dense-100", "ruin-100", "pig-10", "ur-2"],
}


@dataclass
class Setting:
    program: str
    """ours.rs, built."""
    seed: int
    models: Path | None
    exports: Path


@dataclass
class Case:
    ours: list[str]
    peers: dict[str, list[str]]
    favourites: tuple[str, ...] = ()
    known: tuple[float, float] | None = None
    """Bounds on the answer, found apart from every solver here."""
    ranks_wrong_peers: bool = False
    referee: list[str] | None = None
    """Asked, but not ranked, if nothing else bears our answer out."""
    patience: float = 1.0
    """A factor on the limit of time."""
    aside: dict[str, list[str]] = field(default_factory=dict)
    """Work of ours that is timed, and not compared."""
    scratch: Path | None = None
    """A file to remove afterwards."""


def select(word: str) -> list[str]:
    """The cases that a group, a QVBS model or a case's own name stands for."""
    name, _, task = word.partition(":")
    if word in MEDIANS | GAMES | QUESTIONS or name in WORKLOADS and task in ("", *TASK_PEERS):
        return [word]
    return GROUPS.get(word) or [case for case in QUESTIONS if case.startswith(f"{word}:")]


def prepare(name: str, setting: Setting) -> Case:
    """Writes what a case needs to the disk."""
    if name in QUESTIONS:
        return _question(name, setting)
    if name in MEDIANS:
        return _median(name, setting)
    return _game(name, setting) if name in GAMES else _chain(name, setting)


def _peer(*arguments: object) -> list[str]:
    return [sys.executable, str(HERE / "peers.py"), *map(str, arguments)]


def _saved(name: str, matrix: sp.csr_array) -> Path:
    path = FOLDER / f"{name}.npz"
    sp.save_npz(path, matrix, compressed=False)
    return path


def _chain(case: str, setting: Setting) -> Case:
    name, _, task = case.partition(":")
    task = task or "mean"
    make, favourites = WORKLOADS[name]
    workload = make(setting.seed)
    matrix, mean = workload.matrix(), workload.known_mean
    saved, fits_dense = _saved(name, matrix), matrix.shape[0] <= DENSE_LIMIT
    peers = [peer for peer in TASK_PEERS[task] if fits_dense or peer not in DENSE_PEERS]
    return Case(
        [setting.program, task, str(workload.write(FOLDER / name))],
        {peer: _peer(peer, saved) for peer in peers},
        favourites,
        known=(mean, mean) if mean and task != "cdf" else None,
        scratch=saved,
    )


def _median(name: str, setting: Setting) -> Case:
    side, dimensions, median = MEDIANS[name]
    walk = w.escape(side, dimensions)
    saved = _saved(name, walk.matrix())
    return Case(
        [setting.program, "median", str(walk.write(FOLDER / name)), str(walk.start)],
        {"scipy-median": _peer("scipy-median", saved, walk.start)},
        known=(median, median),
        patience=10,
        scratch=saved,
    )


def _game(name: str, setting: Setting) -> Case:
    command = [setting.program, "game", name]
    peers = {f"iteration-{way}": [*command, way] for way in ("backward", "forward")}
    return Case(
        [*command, "solve"],
        peers,
        ("iteration-backward",),
        known=(GAMES[name], GAMES[name]),
        aside={"explore": [*command, "explore"]},
    )


def _question(name: str, setting: Setting) -> Case:
    model, _, asked = name.partition(":")
    umb = setting.exports / f"{model}.umb"
    query = qvbs.export(model, setting.models, umb)[asked]
    published, text = query.pop("published"), json.dumps(query)
    others = {"qvbs-timed": ("scipy-loop", "scipy-expm"), "qvbs-choices": ("storm-sound",)}
    return Case(
        [setting.program, "qvbs", str(umb), text],
        {peer: _peer(peer, umb, text) for peer in (STORM, *others.get(QUESTIONS[name], ()))},
        (STORM, "scipy-loop"),
        known=(published[0], published[1]) if published else None,
        # Storm's default mode promises no accuracy, and is the one that people time.
        ranks_wrong_peers=True,
        referee=_peer("storm-sound", umb, text),
    )
