"""Looking at a skill or a suite before any run."""

from pathlib import Path

from workbench.desks.prompts import prompt_of
from workbench.files.text import write_whole
from workbench.model.skill import Finding, Severity
from workbench.model.status import Status
from workbench.model.value import Value


class Understood(Value, frozen=True):
    """A suite without its gold."""

    prompts: dict[str, str]
    warnings: tuple[str, ...]


def check(path: Path, client: str | None) -> tuple[Status, list[Finding]]:
    """The format check, errors first."""
    from workbench.skills.format import check_skill

    findings = sorted(check_skill(path, client), key=lambda finding: finding.severity is not Severity.ERROR)
    return Status.FAIL if findings and findings[0].severity is Severity.ERROR else Status.PASS, findings


def understand(path: Path) -> Understood:
    from workbench.suites.reading import read_suite

    suite = read_suite(path)
    prompts = {case.id: prompt_of(case, suite, suite.skill, explicit=True).text for case in suite.cases}
    return Understood(prompts, suite.warnings)


def convert(path: Path, to: Path) -> None:
    from workbench.suites.reading import read_suite
    from workbench.suites.writing import suite_yaml

    write_whole(to, suite_yaml(read_suite(path)).encode())
