import pytest

from lassobook.execution import output
from lassobook.execution.errors import BuildError


def test_install_touches_only_its_own_files(tmp_path):
    source = tmp_path / "new"
    target = tmp_path / "out"
    (source / "sub").mkdir(parents=True)
    (source / "sub/old").write_text("1")
    output.install(source, target)
    (target / "sub/theirs").write_text("keep")
    (source / "sub/old").rename(source / "sub/new")
    output.install(source, target)
    assert sorted(path.name for path in (target / "sub").iterdir()) == ["new", "theirs"]
    (source / "sub/theirs").write_text("ours")
    with pytest.raises(BuildError, match="theirs is in the way"):
        output.install(source, target)
    assert (target / "sub/theirs").read_text() == "keep"
