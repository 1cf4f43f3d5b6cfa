import pytest

from lassobook.site import templates


def test_fields_in_a_page():
    assert templates.fill("It is {{x['a']\n * 2:.0%}}.", {"x": {"a": -0.25}}) == "It is −50%."
    with pytest.raises(ValueError, match="missing"):
        templates.fill("{{missing}}", {})
