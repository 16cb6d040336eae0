"""What each trial of a run is given: its prompt, its files, and the stage that the grader is told of."""

from functools import cached_property

from workbench.clients.registry import client
from workbench.desks.prompts import with_instructions
from workbench.files.places import data_folder
from workbench.model.grade import Stage
from workbench.model.plan import Presence
from workbench.model.run import WEB, Prompt, Run, Trial
from workbench.model.skill import Skill
from workbench.model.suite import Case, Suite
from workbench.store import frozen, preferences, walks


class Staging:
    """Reads a run's frozen parts once, however many trials it serves."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.client = client(run.target.client)
        self._skills: dict[str, Skill | None] = {}
        self._stages: dict[tuple[str, tuple[str, ...]], Stage] = {}

    @cached_property
    def suite(self) -> Suite:
        return frozen.suite_head(self.run)

    @cached_property
    def _inline(self) -> set[str]:
        return {condition.id for condition in self.run.conditions if condition.skill is Presence.INLINE}

    def whole_skill(self, condition: str) -> Skill | None:
        owner = condition if self.run.condition(condition).source else ""
        if owner not in self._skills:
            self._skills[owner] = next(iter(frozen.skills(self.run, owner)), None)
        return self._skills[owner]

    def _copy(self, trial: Trial, case: Case) -> Skill | None:
        skill, condition = self.whole_skill(trial.condition), self.run.condition(trial.condition)
        if skill is None or (condition.whole and not case.without_files):
            return skill
        from workbench.skills.damage import installed_copy

        return installed_copy(skill, condition, tuple(path for path in case.without_files if path in skill.files))

    def skills(self, trial: Trial, case: Case) -> list[Skill]:
        """Every skill to install for the trial."""
        copy = self._copy(trial, case)
        return [*([copy] if copy else []), *frozen.skills(self.run, trial.condition, in_pool=True)]

    def prompt(self, trial: Trial, case: Case, asked: Prompt | None = None) -> Prompt:
        """`asked` is the case's own prompt, where the caller has it already."""
        asked = asked or frozen.prompt(self.run, trial.case)
        if trial.condition not in self._inline or not (skill := self.whole_skill(trial.condition)):
            return asked
        from workbench.skills.damage import inline_instructions

        return with_instructions(asked, inline_instructions(skill, case.without_files))

    def stage(self, trial: Trial, case: Case) -> Stage:
        key = (trial.condition, case.without_files)
        if key not in self._stages:
            self._stages[key] = self._stage(trial, case)
        return self._stages[key]

    def _stage(self, trial: Trial, case: Case) -> Stage:
        run, suite = self.run, self.suite
        skill, copy = self.whole_skill(trial.condition), self._copy(trial, case)
        files = tuple(skill.files) if skill else ()
        folder = run.settings.own_folder or (None if self.client.id == WEB else walks.of_run(run).folder)
        return Stage(
            skill=run.setup.skill,
            presence=run.condition(trial.condition).skill,
            skill_files=files,
            absent=tuple(path for path in files if not copy or path not in copy.files) or case.without_files,
            folder=folder,
            skill_folders=self.client.folders[:1] if run.laid_by_product else self.client.folders,
            off_limits=(
                *filter(None, [run.setup.suite_path]),
                *map(str, data_folder().glob("*.db")),
                *preferences.exports(),
            ),
            canary=suite.canary,
            marker=suite.marker,
            failure_answer=suite.failure_answer,
            time_limit=run.settings.time_limit,
        )
