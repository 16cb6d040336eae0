"""The made-up answers of a demo."""

from pathlib import Path
from typing import Annotated, Required

from pydantic import Field, with_config
from typing_extensions import TypedDict

from workbench.files.data import read_data
from workbench.model.suite import Sample
from workbench.suites.shapes import CLOSED, Filled, Name, Names, validate


@with_config(CLOSED)
class SampleFields(TypedDict, total=False):
    case: Required[Name]
    response: Required[str]
    repeat: Annotated[int, Field(ge=1)]
    condition: Name
    reads: Names


class SamplesFields(TypedDict):
    samples: list[Filled[SampleFields]]


def read_samples(path: Path) -> tuple[Sample, ...]:
    return tuple(
        Sample(each["case"], each["response"], each.get("repeat"), each.get("condition"), tuple(each.get("reads", ())))
        for each in validate(SamplesFields, {"samples": read_data(path)}, path)["samples"]
    )
