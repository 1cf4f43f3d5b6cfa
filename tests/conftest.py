import matplotlib
import pytest

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LASSOBOOK_CACHE", str(tmp_path / "cache"))
