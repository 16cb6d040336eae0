"""The bundled demos, which run on made-up sample answers."""

from functools import cache

from workbench.clients.registry import client
from workbench.desks import folders, planning, recording, runs, starting, walk
from workbench.desks.presets import Design
from workbench.files.bundled import CASES
from workbench.i18n import _
from workbench.model.facts import Via
from workbench.model.run import Origin, Run, Settings, Target
from workbench.model.suite import Sample
from workbench.store import walks

WALK_THROUGH = "library-loans"
REVIEW = "setup-guides"


def start(which: str = WALK_THROUGH) -> Run:
    """The review demo starts with every answer recorded."""
    request = planning.Request(
        CASES / which / "cases.yaml",
        Target("other", model=_("sample answers")),
        design=Design("ab" if which == REVIEW else "port"),
        settings=Settings(repeats=1, seed=1),
        origin=Origin.DEMO,
    )
    run = starting.start(planning.propose(request), runs.unused_name("review-demo" if which == REVIEW else "demo"))
    if which == REVIEW:
        record_the_rest(run)
    return run


@cache
def _samples(skill: str) -> tuple[Sample, ...]:
    from workbench.suites.samples import read_samples

    return read_samples(CASES / skill / "samples.yaml") if skill in (WALK_THROUGH, REVIEW) else ()


def sample_for(run: Run, number: int) -> recording.Submission:
    trial = runs.find_trial(run, number)
    fitting = (s for s in _samples(run.setup.skill or "") if s.case == trial.case)
    sample = next(
        (s for s in fitting if s.condition in (None, trial.condition) and s.repeat in (None, trial.repeat)), None
    )
    if sample is None:
        return recording.Submission(Via.SAMPLE, "")
    copy = folders.own_folder(run) / client(run.target.client).folders[0] / (run.setup.skill or "")
    log = "".join(f"{copy / path}\n" for path in sample.reads)
    return recording.Submission(Via.SAMPLE, sample.response, log.encode() or None)


def record_the_rest(run: Run) -> None:
    walk.briefed(run)
    for number in walks.waiting(run):
        recording.record(run, runs.find_trial(run, number), sample_for(run, number))
