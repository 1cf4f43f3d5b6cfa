"""The bibliography's DOIs."""

import re

import pytest

from lassobook.publishing import references

FIELDS = [work.entry.fields for work in references.bibliography()]
DOIS = [fields["doi"] for fields in FIELDS if "doi" in fields]


def test_they_are_well_formed_and_distinct():
    assert [doi for doi in DOIS if not re.fullmatch(r"10\.\d{4,9}/[\w.;()/:-]*\w", doi)] == []
    assert len({doi.lower() for doi in DOIS}) == len(DOIS) > 0


@pytest.mark.site
def test_each_is_a_link(site):
    links = site.parsed("bibliography.html").select("article a[href^='https://doi.org/']")
    assert {link["href"] for link in links} == {f"https://doi.org/{doi}" for doi in DOIS}
