import subprocess
import sys

import pytest

from workbench.clients.registry import CLIENT_IDS, client
from workbench.model.problem import Problem


@pytest.mark.parametrize("id", CLIENT_IDS)
def test_each_client_says_how_to_start_afresh_and_copy_in_one_line(id):
    profile = client(id)
    assert profile.id == id
    assert all(0 < len(sentence) <= 70 for sentence in (profile.fresh, profile.copy))
    assert profile.log
    assert profile.command or profile.start


def test_an_unknown_client_is_refused_with_the_choices():
    with pytest.raises(Problem, match="claude-code, codex, "):
        client("registry")


def test_profiles_and_bare_answers_load_no_reader():
    code = (
        "import sys; from workbench.clients import reading, registry\n"
        'for id in registry.CLIENT_IDS: reading.observe(\'{"type": "bug"}\', None, id)\n'
        "print([name for name in ('workbench.clients.source', 'tree_sitter', 'chardet') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
