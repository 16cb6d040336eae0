"""Why a check has its status: a stored code with arguments, shown in any language."""

from enum import StrEnum, auto

from workbench.i18n import N_, _
from workbench.model.value import Value


class Why(StrEnum):
    """Codes are stored, so a released one is never renamed or removed."""

    NOT_ASKED = auto()
    NOT_RECORDED = auto()
    AWAITS_REVIEW = auto()


WORDS: dict[Why, str] = {
    Why.NOT_ASKED: N_("The case does not ask for this."),
    Why.NOT_RECORDED: N_("No answer is recorded."),
    Why.AWAITS_REVIEW: N_("Waiting for reviewers."),
}


class Reason(Value, frozen=True):
    """The arguments fill {0}, {1} in the code's words. They never hold gold."""

    code: Why
    args: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return _(WORDS[self.code]).format(*self.args)
