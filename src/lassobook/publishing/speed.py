"""The recorded benchmark, as fields for the Speed page."""

import json
from typing import Any

import numpy as np
import pandas as pd

from .. import sources
from . import markup

OURS = "lassobook"


def _time(result: dict[str, Any]) -> str:
    seconds = result["seconds"]
    text = (
        f"{markup.number(1000.0 * seconds)}\u00a0ms"
        if seconds < 1
        else f"{markup.number(float(seconds))}\u00a0s"
    )
    return ">" * ("stopped" in result) + text + "†" * bool(result.get("scaled_up"))


class Speed:
    """A run of benchmarks/run.py."""

    def __init__(self) -> None:
        self.run = run = json.loads(sources.data("benchmark.json").read_text())
        self.rows = {(row["shape"], row["call"]): row["results"] for row in run["rows"]}

    def peers(self, shape: str, call: str) -> list[str]:
        """The peers that were timed, fastest first."""
        results = self.rows[shape, call]
        names = [name for name in results if OURS not in name and "seconds" in results[name]]
        return sorted(
            names, key=lambda name: (results[name]["seconds"], "stopped" in results[name])
        )

    def ratio(self, shape: str, call: str, other: str | None = None) -> float:
        """The time of `other`, by default the fastest peer, over ours."""
        results = self.rows[shape, call]
        return float(
            results[other or self.peers(shape, call)[0]]["seconds"] / results[OURS]["seconds"]
        )

    def overview(self) -> str:
        """How many rows meet the goal."""
        ratios = np.array([self.ratio(*key) for key in self.rows if self.peers(*key)])
        return (
            f"Of {len(ratios)} comparisons, lassobook is at least twice as fast as the fastest "
            f"peer in {np.sum(ratios >= 2)}, faster by less in "
            f"{np.sum((ratios >= 1) & (ratios < 2))}, "
            f"and slower in {np.sum(ratios < 1)}. The median ratio is {np.median(ratios):.1f}."
        )

    def table(self, shape: str) -> str:
        """Every call on one shape. Ratios below 2 are in bold."""
        rows = []
        for (where, call), results in self.rows.items():
            if where == shape:
                peers = self.peers(shape, call)
                pair = [results[name] for name in [OURS, *peers[:1]]]
                row = {"Call": call, "Ours": _time(pair[0]), "Fastest peer": "", "Ratio": ""}
                if peers:
                    ratio = self.ratio(shape, call)
                    shown = f"{'>' * ('stopped' in pair[1])}{ratio:.{1 if ratio < 10 else 0}f}"
                    row["Fastest peer"] = f"{_time(pair[1])} {peers[0].split(',')[0]}"
                    row["Ratio"] = f"**{shown}**" if ratio < 2 else shown
                for heading, key, style in (("Error", "breach", ".0e"), ("MB", "megabytes", ".0f")):
                    cells = [
                        "–" if one.get(key) is None else format(abs(one[key]), style)
                        for one in pair
                    ]
                    row[heading] = "\u00a0/\u00a0".join(cells) if set(cells) != {"–"} else ""
                rows.append(row)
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
