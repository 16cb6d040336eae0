import zipfile

import pytest

from workbench.model.problem import Problem
from workbench.model.skill import Skill
from workbench.skills import source
from workbench.skills.loading import description_and_body, load_skill, skill_hash, skill_zip


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_folder_its_entry_file_and_its_zip_are_one_skill(make, tmp_path):
    folder = make({"SKILL.md": "+Hello.", "references/規則.md": "a", "run.sh": "b", ".git/HEAD": "c", ".DS_Store": "d"})
    (folder / "run.sh").chmod(0o755)
    skill = load_skill(folder)
    (tmp_path / "upload.skill").write_bytes(skill_zip(skill))
    assert (skill.name, list(skill.files)) == ("demo", ["SKILL.md", "references/規則.md", "run.sh"])
    assert load_skill(folder / "SKILL.md") == load_skill(tmp_path / "upload.skill") == skill
    assert description_and_body(skill) == ("Says hello. Use when greeted.", "Hello.")


def test_cases_kept_in_the_skills_folder_are_not_part_of_it(make):
    folder = make({"SKILL.md": "+Hello.", "evals/evals.json": "gold", "cases.yaml": "gold"})
    assert list(load_skill(folder, leave_out=[folder / "cases.yaml"]).files) == ["SKILL.md"]


def test_a_faulty_skill_loads(make):
    skill = load_skill(make({"skill.md": "---\ndescription: a: b\n---\nHello."}))
    assert (list(skill.files), description_and_body(skill)) == (["skill.md"], ("", "Hello."))


def test_links_are_followed_inside_the_folder_only(make, link):
    folder = make({"SKILL.md": "+Hello.", "docs/a.md": "a", "../private/b.md": "b"})
    for name, target in {
        "same": "docs",
        "out": "../private",
        "b.md": "../private/b.md",
        "docs/up": "..",
        "x": "x",
    }.items():
        link(folder / name, target)
    assert list(load_skill(folder).files) == ["SKILL.md", "docs/a.md", "same/a.md"]


@pytest.mark.parametrize(
    ("prefix", "name"), [("", "declared"), ("demo/", "demo"), ("demo\\", "demo"), ("repo-main/skills/demo/", "demo")]
)
def test_a_zip_is_read_however_it_was_packed(tmp_path, prefix, name):
    files = {prefix + "SKILL.md": "---\nname: declared\n---\n", "__MACOSX/demo/._SKILL.md": "litter"}
    skill = load_skill(zipped(tmp_path / "a.zip", files))
    assert (skill.name, list(skill.files)) == (name, ["SKILL.md"])


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_a_zip_from_a_japanese_computer_keeps_its_names(tmp_path, encoding):
    name = "請求書の振り分け規則".encode(encoding)
    path = zipped(tmp_path / "a.zip", {"demo/SKILL.md": "a", f"demo/{'Q' * len(name)}.md": "b"})
    path.write_bytes(path.read_bytes().replace(b"Q" * len(name), name))
    assert "請求書の振り分け規則.md" in load_skill(path).files


def test_a_declared_name_cannot_be_a_path(tmp_path):
    assert load_skill(zipped(tmp_path / "mine.zip", {"SKILL.md": "---\nname: ../up\n---\n"})).name == "mine"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"SKILL.md": "a", "../b": "b"}, "Rename"),
        ({"SKILL.md": "a", "/b": "b"}, "Rename"),
        ({"a/SKILL.md": "a", "b/SKILL.md": "b"}, "several"),
        ({"notes.md": "a"}, "no SKILL.md"),
    ],
)
def test_a_zip_that_is_not_one_skill_is_refused(tmp_path, files, cause):
    with pytest.raises(Problem, match=cause):
        load_skill(zipped(tmp_path / "a.zip", files))


@pytest.mark.parametrize(("name", "cause"), [("notes.md", "cannot be opened"), ("gone", "no such"), (".", "no SKILL")])
def test_a_path_that_is_no_skill_is_refused(make, name, cause):
    with pytest.raises(Problem, match=cause):
        load_skill(make({"notes.md": "a"}) / name)


def test_a_skill_past_the_limit_is_refused_packed_or_not(make, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "SKILL_BYTES", 1000)
    files = {"SKILL.md": "a" * 1001}
    for path in (make(files), zipped(tmp_path / "a.zip", files)):
        with pytest.raises(Problem, match="more than"):
            load_skill(path)


def test_the_hash_tells_names_and_contents_apart_but_not_order_or_modes():
    assert skill_hash(Skill("s", {"a": b"1", "b": b"2"})) == skill_hash(Skill("s", {"b": b"2", "a": b"1"}, ("a",)))
    different = [Skill("s", {"a": b"b1"}), Skill("s", {"ab": b"1"}), Skill("t", {"ab": b"1"}), Skill("s", {"a": b"b2"})]
    assert len(set(map(skill_hash, different))) == 4
