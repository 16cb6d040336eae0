"""A program and its arguments, such that no shell ever reads a prompt."""

import os
import re
import shlex
import shutil
from pathlib import Path

from workbench.clients.program import PROMPT, Program
from workbench.i18n import _
from workbench.model.problem import Problem

_BATCH_FILES = (".cmd", ".bat")
_SHIM_TARGET = re.compile(r'"%~?dp0%?\\([^"]+)"\s+%\*')
_LONGEST_ARGUMENT = 30_000
"""Windows takes 32,767 characters in all, and Linux 131,072 bytes in one argument."""
_POINTS_ELSEWHERE = ("WORKBENCH_HOME", "OLDPWD")
"""These would tell an agent where the gold is."""

Command = tuple[str, ...]


def located(words: Command) -> Command:
    """With the program's full path, because it starts in another folder."""
    path = shutil.which(os.path.expanduser(words[0]))
    if path is None:
        message = _('There is no program "{name}" here. Install it, or check its name.')
        raise Problem(message.format(name=words[0]))
    return (*_behind_shim(Path(path).absolute()), *words[1:])


def _behind_shim(path: Path) -> Command:
    """On Windows npm installs a batch file, whose arguments cmd.exe reads as commands. It names the real program."""
    if path.suffix.lower() in _BATCH_FILES and (found := _SHIM_TARGET.search(path.read_text(errors="replace"))):
        target = path.parent.joinpath(*found[1].split("\\"))
        if target.suffix.lower() == ".exe":
            return (str(target),)
        node = shutil.which("node", path=path.parent) or shutil.which("node")
        if node and target.suffix.lower() in (".js", ".cjs", ".mjs", ""):
            return node, str(target)
    return (str(path),)


def typed(line: str) -> Command:
    """A command as a person types it. Quotes group words, and nothing else has a meaning."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt":
        words.escape = ""
    try:
        return located(tuple(words) or ("",))
    except ValueError:
        raise Problem(_("A quote in the command is not closed. Correct it.")) from None


def takes_prompt(command: Command) -> bool:
    return any(PROMPT in word for word in command)


def can_pass(command: Command, prompt: str) -> bool:
    """Would the prompt reach the program whole, as an argument?"""
    fits = len(shlex.quote(prompt)) + prompt.count('"') <= _LONGEST_ARGUMENT and "\0" not in prompt
    return fits and not command[0].lower().endswith(_BATCH_FILES)


def with_prompt(command: Command, prompt: str) -> Command:
    return tuple(word.replace(PROMPT, prompt) for word in command)


def environment(program: Program | None, folder: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _POINTS_ELSEWHERE}
    return inherited | (program.forgetting if program else {}) | {"PWD": folder}
