import os
import shutil

import pytest

from workbench.model.problem import Problem
from workbench.skills import workspace
from workbench.skills.workspace import changes, discard, empty, is_ours, lay, new_folder

FILES = {".agents/skills/demo/SKILL.md": b"skill", "data/a.txt": b"a", "run.sh": b"echo"}


@pytest.fixture
def folder():
    folder = new_folder()
    lay(folder, FILES)
    return folder


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_a_new_folder_is_short_empty_and_ours(home):
    folder = new_folder()
    assert (folder.parent, len(folder.name), listing(folder), is_ours(folder)) == (home / "skill-trials", 4, [], True)


def test_laying_undoes_whatever_the_agent_did_and_keeps_the_folder(folder, make):
    before, identity = listing(folder), folder.stat().st_ino
    (folder / "run.sh").unlink()
    make({"data/a.txt": "b", "new/deep/b.txt": "b", "run.sh/inner": "c"}, at=folder)
    for name in ("new/deep/b.txt", "data/a.txt", "new/deep"):
        (folder / name).chmod(0o400)
    lay(folder, FILES)
    assert (listing(folder), changes(folder, FILES), folder.stat().st_ino) == (before, {}, identity)


def test_no_empty_folder_tells_of_the_condition_before(folder):
    lay(folder, {"data/a.txt": b"a"})
    assert listing(folder) == ["data", "data/a.txt"]


def test_an_intact_file_is_not_written_again(folder):
    os.utime(folder / "run.sh", (1000, 1000))
    lay(folder, FILES)
    assert (folder / "run.sh").stat().st_mtime == 1000


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such mode")
def test_only_the_named_files_are_executable(folder):
    lay(folder, FILES, ["run.sh"])
    assert [name for name in FILES if (folder / name).stat().st_mode & 0o100] == ["run.sh"]


def test_links_are_removed_and_never_followed(folder, make, link):
    outside = make({"a.txt": "mine", "b.txt": "mine"})
    shutil.rmtree(folder / "data")
    link(folder / "data", outside)
    (folder / "run.sh").unlink()
    os.link(outside / "b.txt", folder / "run.sh")
    assert changes(folder, FILES)["data"].startswith(b"-> ")
    lay(folder, FILES)
    assert (changes(folder, FILES), [file.read_text() for file in outside.iterdir()]) == ({}, ["mine", "mine"])


def test_a_folder_that_is_not_ours_is_never_touched(folder, make, link):
    neighbour = make({"a.txt": "mine"}, at=folder.parent / "mine")
    shutil.rmtree(folder)
    link(folder, neighbour)
    for path in (neighbour, folder):
        with pytest.raises(Problem, match="left alone"):
            lay(path, {})
        empty(path)
        discard(path)
    assert listing(neighbour) == ["a.txt"]


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x", "..\\x", "C:/x", "", "data"])
def test_a_name_that_cannot_be_laid_changes_nothing(folder, name):
    with pytest.raises(Problem, match="another name"):
        lay(folder, {"data/b.txt": b"", name: b""})
    assert changes(folder, FILES) == {}


def test_a_deleted_folder_comes_back(folder):
    shutil.rmtree(folder)
    lay(folder, FILES)
    assert (folder / "run.sh").read_bytes() == b"echo"


def test_changes_are_the_agents_and_not_the_clients(folder, make, monkeypatch):
    monkeypatch.setattr(workspace, "KEPT_FILE_BYTES", 3)
    litter = [".claude/settings.local.json", ".opencode/node_modules/a/b.js", "data/.DS_Store", "__pycache__/a.pyc"]
    make(dict.fromkeys(litter, "x") | {"data/a.txt": "b", "out/new.md": "longer"}, at=folder)
    (folder / "run.sh").unlink()
    assert changes(folder, FILES) == {"data/a.txt": b"b", "out/new.md": b"lon", "run.sh": None}


def test_emptying_keeps_the_folder_and_discarding_leaves_nothing(folder):
    empty(folder)
    assert (folder.is_dir(), listing(folder)) == (True, [])
    discard(folder)
    assert listing(folder.parent) == []
