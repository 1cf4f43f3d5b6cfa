"""Numbers in the book's own prose: f-string fields, in doubled braces."""

import re
from collections.abc import Callable
from typing import Any

FIELD = re.compile(r"\{\{(.+?)\}\}", re.DOTALL)


def fields_in(text: str) -> list[str]:
    """The source of each field."""
    return FIELD.findall(text)


def fill(text: str, value_of: Callable[[str], str]) -> str:
    """Replace each field by its value."""
    return FIELD.sub(lambda match: value_of(match[1]), text)


def evaluate(field: str, namespace: dict[str, Any]) -> str:
    """The text of a field, with a true minus sign."""
    one_line = " ".join(field.split())
    try:
        text = eval('f"""{' + one_line + '}"""', namespace)
    except Exception as error:
        raise ValueError("{{" + field + "}} in the text: " + repr(error)) from None
    return re.sub(r"^-(?=[\d.]+%?$)", "−", text)
