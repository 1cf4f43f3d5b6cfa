"""The fields of the book's Markdown pages: f-string expressions, in doubled braces."""

import re
from typing import Any

FIELD = re.compile(r"\{\{(.+?)\}\}", re.DOTALL)


def fill(text: str, namespace: dict[str, Any]) -> str:
    """Replace each field by its value."""
    return FIELD.sub(lambda match: _evaluate(match[1], namespace), text)


def _evaluate(field: str, namespace: dict[str, Any]) -> str:
    """The text of a field, with a true minus sign."""
    one_line = " ".join(field.split())
    try:
        text = eval('f"""{' + one_line + '}"""', namespace)
    except Exception as error:
        raise ValueError("{{" + field + "}} in the text: " + repr(error)) from None
    return re.sub(r"^-(?=[\d.]+%?$)", "−", text)
