"""Which case caught which damage, and what it means where none did."""

from workbench.i18n import _
from workbench.model.plan import Condition, Presence
from workbench.reports.conditions import passed, rate_at_best
from workbench.reports.part import Mask
from workbench.reports.record import Record, Result
from workbench.reports.report import Damage
from workbench.store import frozen

ByCase = dict[str, list[Result]]


def damage_of(record: Record, grouped: dict[str, ByCase], mask: Mask) -> dict[str, Damage]:
    conditions = record.run.conditions
    full = next((condition for condition in conditions if condition.whole), None)
    if full is None or not any(condition.damaged for condition in conditions):
        return {}
    rates = {case: passed(results) / len(results) for case, results in grouped[full.id].items()}
    return {
        mask(condition.id): _damage(record, condition, grouped[condition.id], rates, mask)
        for condition in conditions
        if condition.damaged or condition.skill is Presence.NONE
    }


def _damage(record: Record, condition: Condition, by_case: ByCase, rates: dict[str, float], mask: Mask) -> Damage:
    caught = [case for case, results in by_case.items() if rate_at_best(results) < rates.get(case, 0)]
    sentence = (condition.without or "").split()
    rules = {rule.id for rule in record.suite.rules if rule.text.split() == sentence}
    covered = [name for name, case in record.cases.items() if rules.intersection(case.rules)]
    judged = {case for case, results in by_case.items() if 0 < rates.get(case, 0) <= passed(results) / len(results)}
    if caught:
        finding = _("Caught.")
    elif (by_case and not judged) or (covered and not judged.intersection(covered)):
        finding = _("Cannot tell: the cases for this fail with the full skill too, or were not verified.")
    elif not condition.without:
        finding = _("No case caught this.")
    else:
        finding = _uncaught(record, condition.without, covered=bool(covered), ticked=bool(rules))
    return Damage([mask(case) for case in caught], [mask(case) for case in covered], mask(finding))


def _uncaught(record: Record, sentence: str, *, covered: bool, ticked: bool) -> str:
    from workbench.skills.sentences import likely_twin

    if ticked and not covered:
        return _("No case covers this rule. Add one.")
    twin = likely_twin(frozen.skills(record.run)[0], sentence)
    if twin is None and covered:
        return _("Covered, yet not caught: the rule is perhaps stated twice, or the agent guesses it.")
    if twin is None:
        return _("No case caught this, and none names it as its rule. Add one.")
    message = _('Not caught, so perhaps stated twice. See {file}, line {line}: "{text}"')
    return message.format(file=twin.file, line=twin.line, text=twin.text)
