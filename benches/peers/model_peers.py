"""The peers that answer one query of qvbs.py about a UMB file."""

import json
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.sparse.linalg import expm_multiply

Solve = Callable[[], Any]
Query = dict[str, Any]

POISSON_TAIL = 1e-10


def storm(path: str, query: Query, *, is_sound: bool) -> Solve:
    """The answer is the greatest, if there are several initial states."""
    import stormpy

    model = stormpy.build_from_umb(path)
    starts = list(model.initial_states)
    formula = stormpy.parse_properties_without_context(query["formula"])[0]
    environment = stormpy.Environment()
    environment.solver_environment.set_force_sound(is_sound)

    def solve() -> float:
        result = stormpy.model_checking(
            model, formula, only_initial_states=True, environment=environment
        )
        return float(max(map(result.at, starts)))

    return solve


@dataclass
class Transient:
    """A query with a time bound: `paid` under the distribution at that time, or up to it."""

    generator: sp.csr_array
    """Transposed, so that it moves a distribution forward."""
    start: NDArray[np.float64]
    paid: NDArray[np.float64]


def _transient(path: str, query: Query) -> Transient:
    """Reads a chain of rates with one initial state, as Storm exports it."""
    with tarfile.open(path) as archive:
        files = {m.name: content.read() for m in archive if (content := archive.extractfile(m))}
    index = json.loads(files["index.json"])
    n = index["transition-system"]["#states"]

    def array(name: str, kind: str = "<f8") -> NDArray[Any]:
        return np.frombuffer(files[name], kind)

    def bits(name: str) -> NDArray[np.float64]:
        return np.unpackbits(array(name, "u1"), count=n, bitorder="little").astype(float)

    def member(group: str, alias: str, part: str = "states") -> str:
        listed = index["annotations"][group].items()
        folder = next(key for key, annotation in listed if annotation.get("alias", key) == alias)
        return f"annotations/{group}/{folder}/{part}/values.bin"

    exits = array("state-to-exit-rate.bin")
    if query["kind"] == "within":
        paid = bits(member("aps", query["goal"]))
        exits = exits * (1 - paid) * (bits(member("aps", query["safe"])) if "safe" in query else 1)
    else:
        parts = {"states": 1, "choices": exits if query["kind"] == "by" else 0}
        names = {member("rewards", query["reward"], part): times for part, times in parts.items()}
        terms = (array(name) * times for name, times in names.items() if name in files)
        paid = sum(terms, np.zeros(n))
    targets, rows = (
        array(f"{name}.bin", "<u8").astype(np.int32)
        for name in ("branch-to-target", "choice-to-branches")
    )
    jumps = sp.csr_array((array("branch-to-probability.bin"), targets, rows), shape=(n, n))
    generator = (sp.diags_array(exits) @ (jumps - sp.eye_array(n))).T.tocsr()
    generator.eliminate_zeros()
    return Transient(generator, bits("state-is-initial.bin"), paid)


def uniformisation(path: str, query: Query) -> Solve:
    """A stepping loop, whose steps come at the rate of the fastest state."""
    from scipy.stats import poisson

    chain = _transient(path, query)
    rate = -chain.generator.diagonal().min()
    step = (sp.eye_array(len(chain.start)) + chain.generator / rate).tocsr()

    def solve() -> float:
        mean = rate * query["bound"]
        steps = np.arange(poisson.isf(POISSON_TAIL, mean) + 1)
        is_total = query["kind"] == "by"
        weights = poisson.sf(steps, mean) / rate if is_total else poisson.pmf(steps, mean)
        distribution, total = chain.start, 0.0
        for weight in weights:
            if weight > 0:
                total += weight * (chain.paid @ distribution)
            distribution = step @ distribution
        return total

    return solve


def exponential(path: str, query: Query) -> Solve:
    chain = _transient(path, query)
    matrix, start, paid = chain.generator, chain.start, chain.paid
    if query["kind"] == "by":
        # One more state adds up the reward.
        blocks = [[matrix, None], [sp.csr_array(paid[None, :]), sp.csr_array((1, 1))]]
        matrix, start = sp.block_array(blocks, format="csr"), np.append(start, 0)
        paid = np.append(np.zeros_like(paid), 1)
    scaled = matrix * query["bound"]
    return lambda: paid @ expm_multiply(scaled, start)


PEERS: dict[str, Callable[[str, Query], Solve]] = {
    "storm": partial(storm, is_sound=False),
    "storm-sound": partial(storm, is_sound=True),
    "scipy-loop": uniformisation,
    "scipy-expm": exponential,
}
