"""A run's working folder: laid for each trial, compared after it, and emptied when it is not in use."""

import hashlib
from pathlib import Path

import msgspec

from workbench.desks.staging import Staging
from workbench.model.problem import Problem
from workbench.model.run import Run, Trial
from workbench.model.skill import Skill
from workbench.model.suite import Case
from workbench.model.value import Value
from workbench.skills import workspace
from workbench.store import walks
from workbench.store.database import writing

_CHANGES = "changes"


class Handover(Value, frozen=True):
    """What the evaluator must put in place themselves, where the product cannot lay the folder."""

    folder: str
    """Where the files named below are waiting."""
    archives: tuple[str, ...]
    fixtures: tuple[str, ...]
    changed: bool
    """The skills differ from those of the last recorded trial."""
    varies: bool
    """The run's trials do not all have the same skills."""


def own_folder(run: Run) -> Path:
    """The folder that the product keeps for this run, made on first need."""
    if (folder := walks.of_run(run).folder) is None:
        with writing():
            folder = walks.of_run(run).folder or str(workspace.new_folder())
            walks.update(run, folder=folder)
    return Path(folder)


def working_folder(run: Run) -> str:
    return run.settings.own_folder or str(own_folder(run))


def lay(staging: Staging, trial: Trial, case: Case, *, afresh: bool) -> Handover | None:
    """Unless `afresh`, a folder that is laid for this trial stays as it is: an agent may be at work in it."""
    run = staging.run
    skills = staging.skills(trial, case)
    files, executables = _files(staging, skills, case)
    if not workspace.is_ours(own_folder(run)):  # the data came from another machine, or the folders were cleared away
        walks.update(run, folder=None, laid=None, briefed=False)
    walk, folder = walks.of_run(run), own_folder(run)
    if afresh or walk.laid != trial.number or not folder.is_dir():
        with writing():
            for other in walks.release_other_folders(run):
                _empty(Path(other))
            workspace.lay(folder, files, executables)
            walks.update(run, laid=trial.number)
    if run.laid_by_product:
        return None
    varies = not _is_plain(run, case)
    changed = walk.installed != fingerprint(skills) and (varies or walk.installed is not None)
    return Handover(str(folder), tuple(f"{skill.name}.zip" for skill in skills), tuple(case.fixtures), changed, varies)


def _is_plain(run: Run, case: Case) -> bool:
    """Is this just what the set-up screen told the evaluator to install?"""
    [first, *rest] = run.conditions
    return not rest and first.whole and not first.pool and not case.without_files


def fingerprint(skills: list[Skill]) -> str:
    return hashlib.sha256(repr([(skill.name, sorted(skill.files.items())) for skill in skills]).encode()).hexdigest()


def _files(staging: Staging, skills: list[Skill], case: Case) -> tuple[dict[str, bytes], set[str]]:
    if not staging.run.laid_by_product:
        # Packed, so that no agent on this machine can take them for an installed copy.
        from workbench.skills.loading import skill_zip

        return {**case.fixtures, **{f"{skill.name}.zip": skill_zip(skill) for skill in skills}}, set()
    root = staging.client.folders[0]
    files = {f"{root}/{skill.name}/{path}": content for skill in skills for path, content in skill.files.items()}
    return {**case.fixtures, **files}, {f"{root}/{s.name}/{path}" for s in skills for path in s.executables}


def changes(staging: Staging, trial: Trial, case: Case) -> dict[str, bytes | None] | None:
    """What the agent did to the folder, or None where it was not laid for this trial."""
    walk = walks.of_run(staging.run)
    if not staging.run.laid_by_product or walk.laid != trial.number or not walk.folder:
        return None
    changed = workspace.changes(Path(walk.folder), _files(staging, staging.skills(trial, case), case)[0])
    earlier = walks.drafts(staging.run, trial.number).get(_CHANGES)
    remembered = msgspec.msgpack.decode(earlier, type=dict[str, bytes | None]) if earlier else {}
    return remembered | {path: content for path, content in changed.items() if not (content and _is_export(content))}


def remember_changes(staging: Staging, trial: Trial, case: Case) -> None:
    if changed := changes(staging, trial, case):
        walks.keep_draft(staging.run, trial.number, _CHANGES, msgspec.msgpack.encode(changed))


def _is_export(content: bytes) -> bool:
    """A client saves its export in the working folder. That is the evaluator's doing, not the agent's."""
    from workbench.clients.reading import read_log

    try:
        return (evidence := read_log(content)) is not None and bool(evidence.prompts)
    except Problem:
        return False


def after_recording(run: Run, numbers: list[int]) -> None:
    """A finished run's folder is emptied, or it would be the next run's stale copy."""
    walk = walks.of_run(run)
    if walk.folder and walk.laid is not None and not walk.waiting:
        _empty(Path(walk.folder))
        walks.update(run, laid=None)
    elif walk.laid in numbers:
        walks.update(run, laid=0)


def _empty(folder: Path) -> None:
    if folder.is_dir() and workspace.is_ours(folder):
        workspace.empty(folder)
