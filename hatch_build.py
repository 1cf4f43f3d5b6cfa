"""Record the commit in a wheel or source archive, which has no git folder to ask."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RecordCommit(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, self.scratch = Path(self.root), tempfile.TemporaryDirectory()
        describe = runpy.run_path(str(root / "src/lassobook/sources.py"))["describe"]
        file = Path(self.scratch.name, "COMMIT")
        file.write_text(describe(root))
        wheel = self.target_name == "wheel"
        build_data["force_include"][str(file)] = "lassobook/_bundled/COMMIT" if wheel else "COMMIT"
