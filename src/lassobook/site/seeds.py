"""The verdicts of builds with other seeds, which show the claims that are fragile."""

import json
from dataclasses import replace
from pathlib import Path

from .. import sources
from ..execution.errors import BuildError
from ..publishing.records import Assertion, ClaimRecord

type Recorded = dict[str, dict[str, dict[str, str]]]
FILE = "other_seeds.json"


def recorded() -> Recorded:
    """By seed, then by claim or part: the "verdict", and the "commit" that gave it."""
    return json.loads(sources.data(FILE).read_text())


def record(site: Path) -> None:
    """Add the verdicts of a built site, or of one chapter that was run alone."""
    provenance = json.loads((site / "provenance.json").read_text())
    claims = json.loads((site / "claims.json").read_text())
    given = {name for run in provenance["chapters"].values() for name in run["parameters"]}
    if provenance["profile"] != "paper" or given != {"profile", "seed"}:
        raise BuildError(f"{site} is not a build at the papers' settings.")
    seeds = recorded()
    verdicts = seeds.setdefault(str(provenance["seed"]), {})
    for claim in claims:
        commit = provenance["chapters"][Path(claim["page"]).stem]["commit"]
        for judged in [claim, *claim.get("parts", [])]:
            verdicts[judged["id"]] = {"verdict": judged["verdict"], "commit": commit}
    sources.data(FILE).write_text(json.dumps(seeds, indent=1) + "\n")


def with_fragility(claim: ClaimRecord) -> ClaimRecord:
    """The claim, with the other seeds whose verdict differs. Another setting is not compared."""
    if claim.stamp.changed:
        return claim
    seeds = recorded()
    parts = {part.id: others for part in claim.parts if (others := _differing(part, seeds))}
    return replace(claim, fragile=_differing(claim, seeds), fragile_parts=parts)


def _differing(judged: ClaimRecord | Assertion, seeds: Recorded) -> dict[str, str]:
    others = {seed: ids[judged.id]["verdict"] for seed, ids in seeds.items() if judged.id in ids}
    return {seed: verdict for seed, verdict in others.items() if verdict != judged.verdict}
