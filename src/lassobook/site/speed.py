"""The recorded benchmark, as fields for the Speed page."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import sources
from ..publishing import markup
from ..publishing.markup import NO_BREAK

OURS = "lassobook"
GOAL = 2  # times as fast as the fastest peer


@dataclass(frozen=True)
class Timing:
    """One implementation of one call.

    Attributes
    ----------
    stopped : bool
        Whether it was cut off after `seconds`.
    scaled_up : bool
        Whether part of a loop was timed for all of it.
    breach : float or None
        The largest violation of the optimality conditions, over the penalty.
    """

    seconds: float
    stopped: bool = False
    scaled_up: bool = False
    megabytes: float | None = None
    breach: float | None = None

    def __str__(self) -> str:
        value, unit = (1000 * self.seconds, "ms") if self.seconds < 1 else (self.seconds, "s")
        text = f"{markup.number(float(value))}{NO_BREAK}{unit}"
        if self.stopped:
            text = f">{text}"
        return f"{text}†" if self.scaled_up else text


class Speed:
    """A run of benchmarks/run.py."""

    def __init__(self) -> None:
        self.run = json.loads(sources.data("benchmark.json").read_text())
        self.timings: dict[tuple[str, str], dict[str, Timing]] = {}
        for row in self.run["rows"]:
            timed = {name: result for name, result in row["results"].items() if "seconds" in result}
            self.timings[row["shape"], row["call"]] = {
                name: Timing(**result) for name, result in timed.items()
            }

    def fastest_peer(self, shape: str, call: str) -> str | None:
        """Its name, if any peer was timed."""
        timings = self.timings[shape, call]
        peers = [name for name in timings if OURS not in name]
        return min(peers, key=lambda p: (timings[p].seconds, timings[p].stopped), default=None)

    def ratio(self, shape: str, call: str, other: str | None = None) -> float:
        """The time of `other`, by default the fastest peer, over ours."""
        timings = self.timings[shape, call]
        other = other or self.fastest_peer(shape, call)
        return timings[other].seconds / timings[OURS].seconds if other else np.nan

    def overview(self) -> str:
        """How many rows meet the goal."""
        ratios = np.array([self.ratio(*row) for row in self.timings if self.fastest_peer(*row)])
        met = np.sum(ratios >= GOAL)
        slower = np.sum(ratios < 1)
        return (
            f"Of {len(ratios)} comparisons, lassobook is at least twice as fast as the fastest "
            f"peer in {met}, faster by less in {len(ratios) - met - slower}, and slower in "
            f"{slower}. The median ratio is {np.median(ratios):.1f}."
        )

    def table(self, shape: str) -> str:
        """Every call on one shape. Ratios below the goal are in bold."""
        rows = [self._row(shape, call) for where, call in self.timings if where == shape]
        return markup.table(pd.DataFrame(rows))

    def scale(self, part: str) -> str:
        """The "scale" or the "interrupt" table of benchmarks/scale.py."""
        run = json.loads(sources.data("benchmark_scale.json").read_text())
        return markup.table(pd.DataFrame(run[part]), digits=2)

    def size(self, shape: str) -> str:
        """The shape's dimensions and supports."""
        n, p, sparse, dense = self.run["shapes"][shape]
        return (
            f"{n:,} × {p:,}. The sparse solution has {sparse} non-zeros, and the dense one {dense}."
        )

    def _row(self, shape: str, call: str) -> dict[str, str]:
        timings = self.timings[shape, call]
        compared = [timings[OURS]]
        row = {"Call": call, "Ours": str(timings[OURS]), "Fastest peer": "", "Ratio": ""}
        if peer := self.fastest_peer(shape, call):
            compared.append(timings[peer])
            package, *_ = peer.split(",")
            row["Fastest peer"] = f"{timings[peer]} {package}"
            row["Ratio"] = _ratio_text(self.ratio(shape, call), at_least=timings[peer].stopped)
        row["Error"] = _side_by_side([timing.breach for timing in compared], ".0e")
        row["MB"] = _side_by_side([timing.megabytes for timing in compared], ".0f")
        return row


def _ratio_text(ratio: float, at_least: bool) -> str:
    text = f"{ratio:.1f}" if ratio < 10 else f"{ratio:.0f}"
    if at_least:
        text = f">{text}"
    return f"**{text}**" if ratio < GOAL else text


def _side_by_side(values: list[float | None], style: str) -> str:
    if all(value is None for value in values):
        return ""
    cells = ["–" if value is None else format(abs(value), style) for value in values]
    return f"{NO_BREAK}/{NO_BREAK}".join(cells)
