"""Taking a run's review along to its regraded copy."""

from collections.abc import Mapping

from msgspec.structs import replace

from workbench.model.facts import new_id
from workbench.model.review import MaskRule, Review, Reviewer, Role, latest
from workbench.model.rubric import Rubric
from workbench.model.run import Run
from workbench.store import attempts, facts, frozen


def carry_over(old: Run, run: Run, copies: Mapping[str, str]) -> None:
    """A score stands where its question, its levels and the reference are unchanged. A pass mark may move.

    `copies` maps each attempt to its copy.
    """
    reviews = [r for r in latest(facts.of_run(old, Review)) if copies.keys() >= {r.attempt, r.versus or r.attempt}]
    for said in (facts.of_run(old, Reviewer), facts.of_run(old, MaskRule)):
        facts.add(run, [replace(fact, id=new_id()) for fact in said])
    if not reviews:
        return
    case_of_trial = {trial.number: trial.case for trial in frozen.trials(old)}
    case_of = {attempt.id: case_of_trial[attempt.trial] for attempt in attempts.of_run(old)}
    before, after = _asked(old), _asked(run)
    carried = []
    for review in reviews:
        case, scoring = case_of[review.attempt], review.scoring
        if review.role is not Role.SIDE_BY_SIDE:
            same = {name for name, asked in after[case].items() if before[case].get(name) == asked}
            if not same:
                continue
            scoring = replace(scoring, scores={name: level for name, level in scoring.scores.items() if name in same})
        versus = review.versus and copies[review.versus]
        carried.append(replace(review, id=new_id(), attempt=copies[review.attempt], versus=versus, scoring=scoring))
    facts.add(run, carried)


def _asked(run: Run) -> dict[str, dict[str, object]]:
    """By case and criterion: what a reviewer judged by."""
    rubrics, unrated = frozen.rubrics(run), Rubric(())
    return {
        name: {
            each.id: (each.question, each.levels, case.gold.reference)
            for each in rubrics.get(case.gold.rubric or "", unrated).criteria
        }
        for name, case in frozen.cases(run).items()
    }
