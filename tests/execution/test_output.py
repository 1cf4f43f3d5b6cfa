import errno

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


@pytest.mark.parametrize("content", ["", '["a.html", "b', "7"])
def test_a_damaged_manifest_is_named(tmp_path, content):
    (tmp_path / output.MANIFEST).write_text(content)
    with pytest.raises(BuildError, match="is damaged"):
        output.check(tmp_path, ["a.html"])


def test_a_full_disk_leaves_the_folder_as_it_was(tmp_path, monkeypatch):
    source, target = tmp_path / "source", tmp_path / "target"
    source.mkdir()
    (source / "a.html").write_text("old")
    output.install(source, target)
    (source / "a.html").write_text("new")

    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(output.shutil, "copy2", fail)
    with pytest.raises(BuildError, match="cannot be written: No space left on device"):
        output.install(source, target)
    assert (target / "a.html").read_text() == "old"
