"""Established tools, and the process that times one of them on one saved matrix or model.

Each peer gets its input ready-made, and only its solve is timed. This process and the one in
ours.rs speak alike: they print "ready", wait for a line, then print the best time and the answer of
one batch of runs after another until they are stopped.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as spla

import model_peers

Solve = Callable[[], Any]

DENSE_LIMIT = 5000
CDF_STEPS = 1000
BATCH_SECONDS = 0.05


def _system(p: sp.csr_array) -> tuple[sp.csr_array, Any]:
    n = p.shape[0] - 1
    return (sp.eye_array(n) - p[:n, :n]).tocsr(), np.ones(n)


def lapack(p: sp.csr_array) -> Solve:
    a, ones = _system(p)
    dense = a.toarray()
    return lambda: np.linalg.solve(dense, ones)[0]


def deeptime(p: sp.csr_array) -> Solve:
    from deeptime.markov.tools.analysis import mfpt

    dense = p.toarray()
    return lambda: mfpt(dense, p.shape[0] - 1)[0]


def superlu(ordering: str, p: sp.csr_array) -> Solve:
    a, ones = _system(p)
    by_column = a.tocsc()
    options = {"SymmetricMode": ordering != "COLAMD"}
    return lambda: spla.splu(by_column, ordering, 0.0, options=options).solve(ones)[0]


def bicgstab(p: sp.csr_array) -> Solve:
    a, ones = _system(p)
    return lambda: spla.bicgstab(a, ones, rtol=1e-10, maxiter=100_000)[0][0]


def pyamg(method: str, p: sp.csr_array) -> Solve:
    """Algebraic multigrid inside BiCGSTAB. Building the levels is part of the solve."""
    from pyamg import ruge_stuben_solver, smoothed_aggregation_solver

    a, ones = _system(p)
    a.indices, a.indptr = sp.safely_cast_index_arrays(a, np.int32)
    build = ruge_stuben_solver if method == "classical" else smoothed_aggregation_solver
    return lambda: build(a).solve(ones, tol=1e-10, maxiter=1000, accel="bicgstab")[0]


def pardiso(p: sp.csr_array) -> Solve:
    from pypardiso import PyPardisoSolver

    a, ones = _system(p)
    by_row, solver = sp.csr_matrix(a), PyPardisoSolver()

    def solve() -> float:
        means = solver.solve(by_row, ones)
        solver.free_memory(everything=True)
        return float(means[0])

    return solve


def storm(p: sp.csr_array) -> Solve:
    import stormpy

    n = p.shape[0]
    builder = stormpy.SparseMatrixBuilder(n, n, p.nnz)
    entries = p.tocoo()
    builder.add_next_values(entries.row.tolist(), entries.col.tolist(), entries.data.tolist())
    labels = stormpy.storage.StateLabeling(n)
    for name, state in (("init", 0), ("goal", n - 1)):
        labels.add_label(name)
        labels.add_label_to_state(name, state)
    steps = stormpy.SparseRewardModel(optional_state_reward_vector=[1.0] * n)
    parts = stormpy.SparseModelComponents(builder.build(), labels, {"steps": steps})
    model = stormpy.storage.SparseDtmc(parts)
    formula = stormpy.parse_properties('R=? [F "goal"]')[0]
    return lambda: stormpy.model_checking(model, formula).at(0)


def scipy_loop(p: sp.csr_array) -> Solve:
    """The CDF at each step. Their sum is the answer, so that all of them are checked."""
    step = p.T.tocsr()

    def solve() -> float:
        distribution, total = np.zeros(p.shape[0]), 0.0
        distribution[0] = 1.0
        for _ in range(CDF_STEPS):
            distribution = step @ distribution
            total += distribution[-1]
        return total

    return solve


def scipy_median(p: sp.csr_array, start: str) -> Solve:
    step = p.T.tocsr()

    def solve() -> int:
        distribution, steps = np.zeros(p.shape[0]), 0
        distribution[int(start)] = 1.0
        while distribution[-1] < 0.5:
            distribution, steps = step @ distribution, steps + 1
        return steps

    return solve


def flint(p: sp.csr_array) -> Solve:
    """The exact mean of a board with one six-sided die."""
    from flint import fmpq_mat

    a, _ = _system(p)
    sixfold = fmpq_mat(np.rint(6 * a.toarray()).astype(int).tolist())
    sixes = fmpq_mat([[6]] * a.shape[0])
    return lambda: sixfold.solve(sixes)[0, 0]


PEERS: dict[str, Callable[..., Solve]] = {
    "numpy-lapack": lapack,
    "deeptime": deeptime,
    "superlu-natural": partial(superlu, "NATURAL"),
    "superlu-colamd": partial(superlu, "COLAMD"),
    "superlu-mmd": partial(superlu, "MMD_AT_PLUS_A"),
    "scipy-bicgstab": bicgstab,
    "pyamg-classical": partial(pyamg, "classical"),
    "pyamg-smoothed": partial(pyamg, "smoothed"),
    "pardiso": pardiso,
    "storm": storm,
    "scipy-loop": scipy_loop,
    "scipy-median": scipy_median,
    "python-flint": flint,
}
DENSE_PEERS = ("numpy-lapack", "deeptime")


def main() -> None:
    peer, path, *rest = sys.argv[1:]
    # Storm warns from C++ on standard output, thousands of lines at a time.
    results = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    if path.endswith(".umb"):
        solve = model_peers.PEERS[peer](path, json.loads(rest[0]))
    else:
        solve = PEERS[peer](sp.load_npz(path), *rest)
    print("ready", file=results)
    input()
    while True:
        times: list[float] = []
        end = time.perf_counter() + BATCH_SECONDS
        while not times or time.perf_counter() < end:
            start = time.perf_counter()
            answer = solve()
            times.append(time.perf_counter() - start)
        print(min(times), answer, file=results)


if __name__ == "__main__":
    main()
