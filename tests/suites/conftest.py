import json

import pytest

from workbench.model.problem import Problem
from workbench.suites.reading import read_suite


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, name="suite.yaml": read_suite(write(name, content))


@pytest.fixture
def refusal(write):
    def refusal(content, name="suite.yaml", reader=read_suite):
        with pytest.raises(Problem) as caught:
            reader(write(name, content))
        return str(caught.value)

    return refusal


@pytest.fixture
def questions():
    def questions(suite, index=0):
        name = suite.cases[index].gold.rubric
        return [criterion.question for criterion in suite.rubrics[name].criteria] if name else []

    return questions
