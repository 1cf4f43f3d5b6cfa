"""A Sphinx extension that drops Thebe, which the theme loads twice and the book never uses."""

from typing import Any


def _drop_thebe(app: Any, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    for files in (context["script_files"], context["css_files"]):
        files[:] = [file for file in files if not _is_thebe(file)]


def _is_thebe(file: Any) -> bool:
    return "thebe" in f"{file.filename}{file.attributes}".lower()


def setup(app: Any) -> dict[str, bool]:
    """Register the extension."""
    app.connect("html-page-context", _drop_thebe, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
