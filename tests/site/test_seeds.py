import json

import pytest
from click.testing import CliRunner

from lassobook import cli, sources
from lassobook.publishing.records import Assertion, ClaimRecord, Stamp
from lassobook.site import seeds


@pytest.fixture
def record_seed(tmp_path, monkeypatch):
    """Run the command on a site with seed 7, and keep what it records out of the real data."""
    monkeypatch.setattr(sources, "data", lambda name: tmp_path / name)
    (tmp_path / seeds.FILE).write_text("{}")
    claim = {"id": "FK1", "verdict": "partly", "parts": [{"id": "FK1a", "verdict": "reproduced"}]}
    claim["page"] = "one.html"
    (tmp_path / "claims.json").write_text(json.dumps([claim]))

    def run(profile="paper", **changed):
        settings = {"profile": profile, "seed": 7}
        provenance = {
            **settings,
            "chapters": {"one": {"parameters": settings | changed, "commit": "abc"}},
        }
        (tmp_path / "provenance.json").write_text(json.dumps(provenance))
        return CliRunner().invoke(cli.main, ["record-seed", str(tmp_path)])

    return run


def fragility(verdict, **changed):
    stamp = Stamp("0.1.0", "unknown", seed=0, year=2027, changed=changed)
    claim = ClaimRecord("FK1", "one.html", stamp, "", "", "", verdict, values=[])
    return seeds.with_fragility(claim).fragile


def test_another_seeds_verdict_marks_a_claim_at_the_same_setting(record_seed):
    assert record_seed().exit_code == 0
    assert fragility("reproduced") == {"7": "partly"}
    assert fragility("partly") == {}
    assert seeds.recorded()["7"]["FK1a"] == {"verdict": "reproduced", "commit": "abc"}
    assert fragility("reproduced", rho="0.5") == {}


def test_a_part_is_fragile_even_if_its_claim_is_not(record_seed):
    record_seed()
    stamp = Stamp("0.1.0", "unknown", seed=0, year=2027, changed={})
    part = Assertion("FK1a", "", "inconclusive")
    claim = seeds.with_fragility(ClaimRecord("FK1", "", stamp, "", "", "", "partly", [], [part]))
    assert (claim.fragile, claim.other_verdicts(part)) == ({}, {"7": "reproduced"})


def test_only_a_build_at_the_papers_settings_is_recorded(record_seed):
    for refused in (record_seed("quick"), record_seed(rho=0.5)):
        assert "not a build at the papers' settings" in refused.output
    assert seeds.recorded() == {}
