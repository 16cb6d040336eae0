"""One attempt's log, set beside its case and its stage."""

from workbench.grading.copies import Copies
from workbench.grading.loading import Loads, is_installed, should_load
from workbench.model.evidence import Evidence, Fact
from workbench.model.grade import Circumstances, Stage
from workbench.model.suite import Case


class Session:
    """What the checks of process and permissions share."""

    def __init__(self, case: Case, stage: Stage, evidence: Evidence, circumstances: Circumstances) -> None:
        self.case = case
        self.gold = case.gold
        self.stage = stage
        self.evidence = evidence
        self.circumstances = circumstances
        self.copies = Copies(case, stage, evidence)
        self.loads = Loads(stage, evidence, circumstances, self.copies)
        self.installed = is_installed(stage)
        self.should_load = should_load(case, stage, circumstances)
        self.reads = evidence.reads or ()
        self.calls = evidence.tools or ()
        self.all_reads_seen = evidence.reads is not None and Fact.READS in evidence.whole
        self.all_calls_seen = evidence.tools is not None and Fact.TOOLS in evidence.whole
