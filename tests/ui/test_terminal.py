from hypothesis import given
from hypothesis import strategies as st
from textual import events

from workbench.ui import terminal
from workbench.ui.terminal import CutPaste, PasteParser

START, END = "\x1b[200~", "\x1b[201~"


def told(messages):
    return [message.text if isinstance(message, events.Paste) else message.key for message in messages]


@given(st.text("ab経\x1b[0123m~\n\t\x13\x00"), st.integers(1, 9))
def test_a_paste_arrives_whole_however_it_is_cut_into_reads(text, size):
    text = text.replace(END, "")
    stream, parser = f"x{START}{text}{END}\x13", PasteParser()
    messages = [message for at in range(0, len(stream), size) for message in parser.feed(stream[at : at + size])]
    assert told(messages) == ["x", text, "ctrl+s"]


def test_line_ends_become_newlines():
    assert told(PasteParser().feed(f"{START}a\rb\r\nc{END}")) == ["a\nb\nc"]


def test_a_lone_escape_is_still_a_key(monkeypatch):
    monkeypatch.setattr(terminal, "ESCAPE_SECONDS", -1)
    parser = PasteParser()
    assert told([*parser.feed("\x1b"), *parser.tick()]) == ["escape"]


def test_a_paste_that_never_ends_is_dropped_and_the_keys_work_again(monkeypatch):
    monkeypatch.setattr(terminal, "STALL_SECONDS", -1)
    parser = PasteParser()
    [cut] = [*parser.feed(f"{START}half an ans"), *parser.tick()]
    assert (type(cut), cut.text) == (CutPaste, "")
    assert told(parser.feed("\x13")) == ["ctrl+s"]
