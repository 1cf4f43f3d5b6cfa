"""What is loaded when, what chapters may import, and what the manual promises."""

import ast
import inspect
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

import lassobook as lb
from lassobook import sources

PUBLIC_LAYERS = {"simulation", "publishing", "report", "sources", "messages"}
BOOK = sources.root() / "book"


def run_python(code, folder=None):
    return subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True)


def loaded_by(code):
    modules = run_python(f"{code}\nimport sys\nprint(*sys.modules)").split()
    return {module.split(".")[0] for module in modules}


def test_the_library_loads_neither_sphinx_nor_matplotlib():
    assert not {"sphinx", "matplotlib"} & loaded_by("from lassobook import *")


def test_a_path_does_not_load_scikit_learn():
    assert "sklearn" not in loaded_by("from lassobook import solution_path, covariance_test")


@pytest.mark.parametrize("script", sorted(BOOK.rglob("*.py")), ids=lambda path: path.stem)
def test_chapters_use_public_names_only(script):
    nodes = list(ast.walk(ast.parse(script.read_text("utf-8"))))
    imported = []
    for node in nodes:
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imported += [f"{node.module}.{alias.name}" for alias in node.names]
    ours = [name.split(".")[1:] for name in imported if name.startswith("lassobook.")]
    assert {layer for layer, *_ in ours} <= PUBLIC_LAYERS | set(lb.__all__)

    names = [part for parts in ours for part in parts]
    names += [node.attr for node in nodes if isinstance(node, ast.Attribute)]
    assert [name for name in names if re.match("_[a-z]", name)] == []


@pytest.mark.parametrize("name", lb.__all__)
def test_every_public_name_is_in_the_manual(name):
    assert re.search(rf":: lassobook\.{name}\b", (BOOK / "_api.md").read_text("utf-8"))
    public = getattr(lb, name)
    if inspect.isfunction(public):
        sections = re.findall(r"(\w+)\n\s*---", public.__doc__)
        assert {"Returns", "References", "Examples"} <= set(sections)


def test_the_readmes_program_runs():
    readme = (sources.root() / "README.md").read_text("utf-8")
    (program,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    printed = run_python(program)
    for title in ("Global test", "Covariance test", "DebiasedLasso"):
        assert title in printed


def test_a_cached_kernel_follows_an_edit_to_a_helper_in_another_file(tmp_path):
    shutil.copy(sources.PACKAGE / "solvers/compiling.py", tmp_path)
    (tmp_path / "outer.py").write_text(
        "from compiling import kernel\nfrom inner import inner\n"
        "@kernel\ndef outer(): return inner()"
    )
    for value in ("1", "22"):
        (tmp_path / "inner.py").write_text(
            f"from compiling import helper\n@helper\ndef inner(): return {value}"
        )
        assert run_python("from outer import outer; print(outer())", tmp_path).strip() == value


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_truncated_kernel_is_compiled_again(tmp_path, suffix):
    shutil.copy(sources.PACKAGE / "solvers/compiling.py", tmp_path)
    (tmp_path / "one.py").write_text("from compiling import kernel\n@kernel\ndef one(): return 1")
    run_python("from one import one; one()", tmp_path)
    (cached,) = tmp_path.rglob(f"*.{suffix}")
    cached.write_bytes(cached.read_bytes()[:40])
    assert run_python("from one import one; print(one())", tmp_path).strip() == "1"


def test_every_imported_package_is_declared():
    project = tomllib.loads((sources.root() / "pyproject.toml").read_text("utf-8"))["project"]
    required = [*project["dependencies"], *project["optional-dependencies"]["cluster"]]
    declared = {re.split("[>=<]", line)[0] for line in required}
    declared |= {"sphinx", "docutils"}  # Jupyter Book chooses their versions
    imported = set()
    for file in [*sources.PACKAGE.rglob("*.py"), *BOOK.glob("*.py")]:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    providers = packages_distributions()
    imported -= {*sys.stdlib_module_names, "lassobook"}
    assert {providers[name][0].lower().replace("_", "-") for name in imported} <= declared
