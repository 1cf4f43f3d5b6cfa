"""The verdicts of builds with other seeds, which show the claims that are fragile."""

import json
from dataclasses import replace
from pathlib import Path

from .. import sources
from ..execution.errors import BuildError
from ..publishing.records import ClaimRecord

FILE = "other_seeds.json"


def recorded() -> dict[str, dict[str, str]]:
    """The verdicts by seed, then by claim."""
    return json.loads(sources.data(FILE).read_text())


def record(site: Path) -> None:
    """Add the verdicts of a built site."""
    provenance = json.loads((site / "provenance.json").read_text())
    claims = json.loads((site / "claims.json").read_text())
    given = {name for run in provenance["chapters"].values() for name in run["parameters"]}
    if provenance["profile"] != "paper" or given != {"profile", "seed"}:
        raise BuildError(f"{site} is not a build at the papers' settings.")
    seeds = recorded()
    seeds[str(provenance["seed"])] = {claim["id"]: claim["verdict"] for claim in claims}
    sources.data(FILE).write_text(json.dumps(seeds, indent=1) + "\n")


def with_fragility(claim: ClaimRecord) -> ClaimRecord:
    """The claim, with the other seeds whose verdict differs. Another setting is not compared."""
    if claim.stamp.changed:
        return claim
    others = {seed: verdicts.get(claim.id, claim.verdict) for seed, verdicts in recorded().items()}
    return replace(claim, fragile={seed: v for seed, v in others.items() if v != claim.verdict})
