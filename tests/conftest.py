import os

import pytest
from hypothesis import settings

from workbench import i18n

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has a home and a data folder of its own, and speaks English."""
    root = tmp_path_factory.mktemp("machine")
    (root / "user").mkdir()
    for name in list(os.environ):
        if name.startswith(("XDG_", "LC_", "CLAUDE", "CODEX", "COPILOT", "GEMINI", "OPENCODE", "LANGUAGE")):
            monkeypatch.delenv(name)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(root / "user"))
    monkeypatch.setenv("WORKBENCH_HOME", str(root / "data"))
    monkeypatch.setenv("LANG", "C.UTF-8")
    i18n.use("en")
    return root / "user"
