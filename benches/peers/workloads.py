"""Seeded Markov workloads. Each has its goal in the last state, and most start in state 0."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse as sp
from numpy.typing import NDArray

States = NDArray[np.int64]
Weights = NDArray[np.float64]

LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
SNAKES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


@dataclass
class Board:
    """Start off the board, roll one fair die, win on reaching or passing `cells`."""

    cells: int
    jumps: dict[int, int]
    sides: int = 6
    known_mean: float | None = None

    def matrix(self) -> sp.csr_array:
        landing = np.arange(self.cells + 1)
        landing[list(self.jumps)] = list(self.jumps.values())
        rows = np.repeat(np.arange(self.cells), self.sides)
        rolls = np.tile(np.arange(1, self.sides + 1), self.cells)
        cols = landing[np.minimum(rows + rolls, self.cells)]
        return _stochastic(rows, cols, np.ones(len(rows)), self.cells + 1)

    def write(self, stem: Path) -> Path:
        path = stem.with_suffix(".json")
        fields = {"cells": self.cells, "sides": self.sides, "jumps": list(self.jumps.items())}
        path.write_text(json.dumps(fields))
        return path


@dataclass
class Chain:
    transitions: sp.csr_array
    known_mean: float | None = None
    """Worked out apart from every solver, for a chain that the peers may all get wrong."""
    start: int = 0

    def matrix(self) -> sp.csr_array:
        return self.transitions

    def write(self, stem: Path) -> Path:
        path = stem.with_suffix(".mtx")
        scipy.io.mmwrite(path, self.transitions, precision=17, symmetry="general")
        return path


Workload = Board | Chain


def _stochastic(rows: States, cols: States, weights: Weights, n: int) -> sp.csr_array:
    """Normalises each row and makes the last state absorbing."""
    keep = rows != n - 1
    rows, cols, weights = rows[keep], cols[keep], weights[keep]
    weights = weights / np.bincount(rows, weights, n)[rows]
    entries = (np.append(weights, 1.0), (np.append(rows, n - 1), np.append(cols, n - 1)))
    return sp.csr_array(entries, shape=(n, n))


def _with_random_weights(cols: States, n: int, rng: np.random.Generator) -> sp.csr_array:
    """The chain in which state i moves to each of `cols[i]`."""
    rows = np.repeat(np.arange(len(cols)), cols.shape[1])
    return _stochastic(rows, cols.ravel(), rng.uniform(0.5, 1.5, cols.size), n)


def classic() -> Board:
    return Board(100, LADDERS | SNAKES)


def board(cells: int, reach: int, seed: int, sides: int = 6) -> Board:
    """One cell in ten starts a jump of at most `reach` cells; no jump ends on another."""
    rng = np.random.default_rng(seed)
    starts = set(rng.choice(np.arange(1, cells), cells // 10, replace=False).tolist())
    jumps = {}
    for start in sorted(starts):
        end = start
        while end in starts:
            end = int(rng.integers(max(1, start - reach), min(cells - 1, start + reach) + 1))
        jumps[start] = end
    return Board(cells, jumps, sides)


def dense(n: int, seed: int) -> Chain:
    rows, cols = np.divmod(np.arange(n * n), n)
    return Chain(_stochastic(rows, cols, np.random.default_rng(seed).random(n * n), n))


def lattice(side: int, dimensions: int, seed: int) -> Chain:
    """A walk from one corner of a lattice to the opposite one, with random conductances."""
    index = np.arange(side**dimensions).reshape((side,) * dimensions)
    axes = range(dimensions - 1, -1, -1)
    a = np.concatenate([np.delete(index, -1, axis).ravel() for axis in axes])
    b = np.concatenate([np.delete(index, 0, axis).ravel() for axis in axes])
    weights = np.tile(np.random.default_rng(seed).uniform(0.5, 1.5, len(a)), 2)
    return Chain(_stochastic(np.append(a, b), np.append(b, a), weights, index.size))


def expander(n: int, seed: int) -> Chain:
    """Each state moves to its successor or to one of four random states."""
    rng = np.random.default_rng(seed)
    cols = rng.integers(0, n, (n, 5))
    cols[:, 0] = np.minimum(np.arange(1, n + 1), n - 1)
    return Chain(_with_random_weights(cols, n, rng))


def stiff_expander(n: int, seed: int) -> Chain:
    """An expander that leaks to the goal with a chance of about 1e-13 a step."""
    rng = np.random.default_rng(seed)
    inner = n - 1
    cols = rng.integers(0, inner, (inner, 6))
    cols[:, 0] = np.arange(1, n) % inner
    cols[:, -1] = n - 1
    weights = rng.uniform(0.5, 1.5, cols.shape)
    weights[:, -1] *= 5e-13
    p = _stochastic(np.repeat(np.arange(inner), 6), cols.ravel(), weights.ravel(), n)

    # The walk mixes in tens of steps, so the mean is one over the leak at equilibrium, to 1e-11.
    step, leak = p[:inner, :inner].T.tocsr(), p[:inner, [inner]].toarray().ravel()
    equilibrium = np.ones(inner)
    for _ in range(200):
        equilibrium = step @ equilibrium
    return Chain(p, known_mean=float(equilibrium.sum() / (equilibrium @ leak)))


def layered(layers: int, width: int, seed: int) -> Chain:
    """Many small strongly connected components in a row, as protocol models have."""
    rng = np.random.default_rng(seed)
    n = layers * width + 1
    state = np.arange(n - 1)
    base = state - state % width
    ring = base + (state + 1) % width
    inside = base + rng.integers(0, width, n - 1)
    onward = np.minimum(base + width + rng.integers(0, width, n - 1), n - 1)
    return Chain(_with_random_weights(np.stack([ring, inside, onward], axis=1), n, rng))


def _queue_moves(places: int) -> States:
    """Where an arrival and each of three services lead, for three queues in a row."""
    shape = np.array([places + 1] * 3)
    lengths = np.indices(tuple(shape)).reshape(3, -1).T
    events = np.array([[1, 0, 0], [-1, 1, 0], [0, -1, 1], [0, 0, -1]])
    after = lengths[:, None, :] + events
    is_blocked = ((after < 0) | (after >= shape)).any(axis=2, keepdims=True)
    cols: States = np.where(is_blocked, lengths[:, None, :], after) @ shape ** np.array([2, 1, 0])
    return cols


def queues(places: int, seed: int) -> Chain:
    """Three slightly overloaded queues in a row, from all empty until all are full."""
    rates = np.array([1.15, 1.1, 1.05, 1.0]) + np.random.default_rng(seed).uniform(-0.02, 0.02, 4)
    cols = _queue_moves(places)
    n = len(cols)
    return Chain(_stochastic(np.repeat(np.arange(n), 4), cols.ravel(), np.tile(rates, n), n))


def rare_queues(side: int, mean_time: float) -> Chain:
    """Three queues in a row at load 0.3, from all empty until the first holds `side - 1`.

    A step is one event of any kind, blocked or not. So there are 3.3 in a unit of time.
    """
    rates, n = np.array([0.3, 1.0, 1.0, 1.0]), (side - 1) * side**2 + 1
    cols = np.minimum(_queue_moves(side - 1)[:n], n - 1)
    p = _stochastic(np.repeat(np.arange(n), 4), cols.ravel(), np.tile(rates, n), n)
    return Chain(p, known_mean=mean_time * float(rates.sum()))


def escape(side: int, dimensions: int) -> Chain:
    """A fair walk from the middle of a lattice until it steps outside. On a line, it is a ruin."""
    inside = np.arange(side**dimensions).reshape((side,) * dimensions)
    padded, interior = np.pad(inside, 1, constant_values=inside.size), (slice(1, -1),) * dimensions
    shifts = [(shift, axis) for axis in range(dimensions) for shift in (1, -1)]
    cols = np.concatenate([np.roll(padded, *shift)[interior].ravel() for shift in shifts])
    rows = np.tile(inside.ravel(), len(shifts))
    p = _stochastic(rows, cols, np.ones(len(rows)), inside.size + 1)
    return Chain(p, start=int(inside[((side - 1) // 2,) * dimensions]))


def hub(spokes: int, seed: int) -> Chain:
    """State 0 moves to any spoke; a spoke returns, passes to the next, or, rarely, finishes."""
    rng = np.random.default_rng(seed)
    spoke = np.arange(1, spokes + 1)
    centre, goal = np.zeros_like(spoke), np.full_like(spoke, spokes + 1)
    rows = np.concatenate([centre, spoke, spoke, spoke])
    cols = np.concatenate([spoke, centre, spoke % spokes + 1, goal])
    weights = rng.uniform(0.5, 1.5, len(rows)) * np.repeat([1, 1, 1, 1e-3], spokes)
    return Chain(_stochastic(rows, cols, weights, spokes + 2))


def shuffled(chain: Chain, seed: int) -> Chain:
    """The same chain with its states in a random order, but for the start and the goal."""
    order = np.arange(chain.transitions.shape[0])
    np.random.default_rng(seed).shuffle(order[1:-1])
    return Chain(chain.transitions[order][:, order].sorted_indices(), chain.known_mean)
