"""Start other tools on this Python."""

import sys

# JupyterLab brings this optional URI checker, which adds over a second to importing nbformat.
SLOW_IMPORT = "rfc3987_syntax"


def skip_slow_import() -> None:
    """Call this before nbformat is imported."""
    sys.modules.setdefault(SLOW_IMPORT, None)  # type: ignore[arg-type]


def command(module: str, function: str) -> list[str]:
    """The command that runs a tool's entry point. Its arguments follow."""
    program = [
        f"from {__name__} import skip_slow_import",
        "skip_slow_import()",
        f"from {module} import {function}",
        f"{function}()",
    ]
    return [sys.executable, "-P", "-c", "; ".join(program)]
