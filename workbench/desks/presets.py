"""The plans that have a name."""

import os
from collections.abc import Callable
from pathlib import Path

from workbench.i18n import _
from workbench.model.plan import Condition, Distractors, Plan, Presence
from workbench.model.problem import Problem
from workbench.model.suite import Suite
from workbench.model.value import Value


class Design(Value, frozen=True):
    """A preset's name or a plan file's path, with the presets' options."""

    plan: str = "port"
    inline: bool = False
    other_version: Path | None = None
    short: bool = False
    pool_sizes: tuple[int, ...] = (5, 100)
    distractors: Distractors = Distractors.MIXED
    pool_from: Path | None = None


def _port(design: Design, suite: Suite) -> list[Condition]:
    return [Condition("B")]


def _ab(design: Design, suite: Suite) -> list[Condition]:
    if design.other_version:
        conditions = [Condition("B"), Condition("B2", source=str(design.other_version.absolute()))]
    else:
        conditions = [Condition("A", Presence.NONE), Condition("B")]
    return [*conditions, Condition("I", Presence.INLINE)] if design.inline else conditions


def _damage(design: Design, suite: Suite) -> list[Condition]:
    cuts = []
    for rule in suite.rules:
        own = tuple(case.id for case in suite.cases if rule.id in case.rules) if design.short else None
        cuts.append(Condition(f"without-{rule.id}", without=rule.text, cases=own))
    if design.short and not any(cut.cases for cut in cuts):
        raise Problem(_("The short plan needs cases that name their rules. Tick them in the case editor."))
    rest = [] if design.short else [Condition("entry-only", Presence.ENTRY_ONLY), Condition("A", Presence.NONE)]
    return [Condition("B"), *rest, *cuts]


def _pools(design: Design, suite: Suite) -> list[Condition]:
    own = str(design.pool_from.absolute()) if design.pool_from else None
    return [
        Condition(f"B{size}", pool=size, distractors=design.distractors, pool_from=own)
        for size in sorted(set(design.pool_sizes))
    ]


PRESETS: dict[str, Callable[[Design, Suite], list[Condition]]] = {
    "port": _port,
    "ab": _ab,
    "damage": _damage,
    "pools": _pools,
}


def plan_of(design: Design, suite: Suite) -> Plan:
    if design.plan in PRESETS:
        return Plan(design.plan, tuple(PRESETS[design.plan](design, suite)))
    if not os.path.isfile(design.plan):
        message = _('"{plan}" is neither a plan file nor a preset. Give a file, or one of: {presets}.')
        raise Problem(message.format(plan=design.plan, presets=", ".join(PRESETS)))
    from workbench.suites.plans import read_plan

    return read_plan(Path(design.plan))
