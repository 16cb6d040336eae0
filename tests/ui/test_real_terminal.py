"""The app as a process on a real terminal."""

import json
import os
import sqlite3
from contextlib import closing, contextmanager

import pytest

from tests.helpers import call, report, start, write
from workbench.store.database import database_path

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
SAVE, START, END = "\x13", "\x1b[200~", "\x1b[201~"
GOLD = {"text": "[/bold] 問い合わせ\t" + "x" * 1_000_000}


@contextmanager
def at_trial(number=1):
    from tests.terminal import Terminal

    with Terminal("open", "r") as app:
        app.wait_for(f"Trial {number} of")
        yield app


def responses():
    with closing(sqlite3.connect(database_path())) as db:
        return [text for (text,) in db.execute("SELECT response FROM attempts ORDER BY trial")]


def test_a_large_coloured_paste_is_kept_raw_even_if_the_window_is_resized_meanwhile(tmp_path):
    start(tmp_path, [{"id": "a", "prompt": "p", "expected": GOLD}], repeats=2)
    text = f"\x1b[32m{json.dumps(GOLD, indent=1, ensure_ascii=False)}\x1b[0m"
    with at_trial() as app:
        app.send(START + text[:500_000].replace("\n", "\r"))
        app.resize(120, 40)
        app.send(text[500_000:].replace("\n", "\r") + END + SAVE)
        app.wait_for("Saved trial 1")
    assert responses() == [text]
    assert report()["trials"][0]["verdict"] == "pass"


def test_a_terminal_closed_mid_paste_keeps_the_earlier_draft_and_records_nothing(tmp_path):
    start(tmp_path, [{"id": "a", "prompt": "p", "expected": 1}], repeats=2)
    with at_trial() as app:
        app.send(f"{START}first draft{END}")
        app.wait_for("first draft")
        app.send(f"{START}half of anoth")
        app.hang_up()
    assert responses() == []
    with at_trial() as app:
        app.send(SAVE)
        app.wait_for("Saved trial 1")
    assert responses() == ["first draft"]


def test_bytes_that_are_not_text_and_pastes_that_arrive_as_keys_do_no_harm(tmp_path):
    start(tmp_path, [{"id": "a", "prompt": "p", "expected": {"q": 1}}], repeats=3)
    with at_trial() as app:
        app.send(START.encode() + b"caf\xe9 " + END.encode() + SAVE.encode())
        app.wait_for("Saved trial 1")
        app.send('{\r\t"q": 1\r}' + SAVE)
        app.wait_for("Saved trial 2")
    assert responses() == ["caf\ufffd ", '{\n\t"q": 1\n}']


def test_with_no_clipboard_the_app_says_so_and_offers_a_file(tmp_path, home):
    start(tmp_path, [{"id": "a", "prompt": "The question.", "expected": 1}])
    with at_trial() as app:
        app.wait_for("Save the prompt as a file")
        app.send("\x16")
        app.wait_for("no clipboard")


def test_two_apps_and_a_command_record_one_trial_once(tmp_path):
    start(tmp_path, [{"id": "a", "prompt": "p", "expected": 1}], repeats=3)
    with at_trial() as one, at_trial() as two:
        for app in (one, two):
            app.send(f"{START}1{END}{SAVE}")
        call("record", "r", "--case", "a", "--repeat", 1, "--response", write(tmp_path / "a.txt", "1"))
        for app in (one, two):
            app.wait_for("Saved trial 1|already recorded")
    assert responses() == ["1"]
