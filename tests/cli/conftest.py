import pytest


@pytest.fixture(autouse=True)
def no_pause_between_posts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.toml").write_text("[board]\npost_interval = 0\n", encoding="utf-8")
