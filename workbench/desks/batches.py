"""Recording trials by their case: one, or a file of many that is stored whole or not at all."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from workbench.desks import folders
from workbench.desks.recording import Graded, Submission, judge, store
from workbench.desks.retries import spoiled, standing
from workbench.desks.staging import Staging
from workbench.files.text import read_bytes
from workbench.i18n import _
from workbench.model import limits
from workbench.model.facts import Via
from workbench.model.problem import Problem
from workbench.model.run import Run, Trial
from workbench.store import frozen, walks
from workbench.store.database import writing
from workbench.suites.batches import read_batch


class _Picker:
    """Finds the trial that a case, condition and repeat mean, and never gives one twice."""

    def __init__(self, run: Run, trials: Iterable[Trial]) -> None:
        self.run = run
        self.waiting = walks.waiting(run)
        self.taken: set[int] = set()
        self.by_case: dict[str, list[Trial]] = defaultdict(list)
        for trial in trials:
            self.by_case[trial.case].append(trial)

    def pick(self, case: str, condition: str | None, repeat: int | None) -> Trial:
        if case not in self.by_case:
            raise Problem(_('The run has no case "{case}". Check its spelling in the suite.').format(case=case))
        if condition is None and len({trial.condition for trial in self.by_case[case]}) > 1:
            raise Problem(_('Case "{case}" runs in several conditions. Name the condition.').format(case=case))
        fitting = [t for t in self.by_case[case] if condition in (None, t.condition) and repeat in (None, t.repeat)]
        if not fitting:
            raise Problem(_('Case "{case}" has no such condition or repeat. Correct it.').format(case=case))
        free = [trial for trial in fitting if trial.number not in self.taken]
        if not free:
            raise Problem(_('Case "{case}" is given more often than it has trials. Remove one.').format(case=case))
        trial = next((t for t in free if t.number in self.waiting), None) or next(filter(self._spoiled, free), free[0])
        self.taken.add(trial.number)
        return trial

    def _spoiled(self, trial: Trial) -> bool:
        return (attempt := standing(self.run, trial.number)) is not None and spoiled(attempt)


def trial_named(run: Run, case: str | None, condition: str | None, repeat: int | None) -> Trial:
    """The trial of that case, or with no case the next one."""
    if case is not None:
        return _Picker(run, frozen.trials_of_case(run, case)).pick(case, condition, repeat)
    if condition is not None or repeat is not None:
        raise Problem(_("A condition or a repeat needs a case. Name the case too."))
    number = walks.first_waiting(run)
    if number is None or (trial := frozen.trial(run, number)) is None:
        raise Problem(_('Every trial of "{name}" is recorded. Its report is ready.').format(name=run.name))
    return trial


def record_batch(run: Run, path: Path) -> list[int]:
    """Return the numbers of the recorded trials."""
    entries = read_batch(path)
    if run.laid_by_product and any(entry.log for _line, entry in entries):
        folders.own_folder(run)
    staging, cases, prompts = Staging(run), frozen.cases(run), frozen.prompts(run)
    numbers: list[int] = []
    graded: list[Graded] = []
    with writing():
        picker = _Picker(run, frozen.trials(run))
        for line, entry in entries:
            try:
                trial = picker.pick(entry.case, entry.condition, entry.repeat)
                case = cases[trial.case]
                log = read_bytes(Path(entry.log), limits.LOG_BYTES) if entry.log else None
                prompt = staging.prompt(trial, case, prompts[trial.case])
                graded.append(judge(staging, trial, case, prompt, Submission(Via.BATCH, entry.response, log)))
                numbers.append(trial.number)
                # Logs are let go one by one, and a refused retry is told with its line.
                if log or trial.number not in picker.waiting:
                    store(run, graded, picker.waiting)
                    graded = []
            except Problem as problem:
                message = _("{path}, line {line}: {problem} Nothing was stored.")
                raise Problem(message.format(path=path, line=line, problem=problem)) from None
        store(run, graded, picker.waiting)
    folders.after_recording(run, numbers)
    return numbers
