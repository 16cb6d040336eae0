"""The trial screen: one paste and one key for each trial."""

from collections.abc import Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.timer import Timer

from workbench.clients.registry import client
from workbench.desks import walk
from workbench.desks.walk import Box, Turn
from workbench.i18n import _
from workbench.model.facts import Via
from workbench.model.run import Origin, Run
from workbench.model.status import Status
from workbench.ui.kit import clipboard
from workbench.ui.kit.button import Button
from workbench.ui.kit.page import Page
from workbench.ui.kit.reader import Reader
from workbench.ui.kit.text import Words, pieces, plain, progress_bar, toned
from workbench.ui.routes import results_page
from workbench.ui.terminal import CutPaste
from workbench.ui.trial.paste_box import PasteBox

if TYPE_CHECKING:
    from workbench.desks.receipts import Receipt


class TrialPage(Page):
    DEFAULT_CSS = """
    TrialPage #last { height: auto; min-height: 1; max-height: 3; margin-bottom: 1; }
    TrialPage #prompt { height: 1fr; min-height: 3; }
    TrialPage #response { height: 1fr; min-height: 3; }
    TrialPage #log { height: 1; width: 1fr; margin: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    TrialPage #log:focus { background: $primary 30%; text-style: underline; }
    TrialPage #log-label { width: auto; color: $text-muted; }
    """
    BINDINGS = [
        Binding("ctrl+s", "save"),
        Binding("ctrl+y", "copy"),
        Binding("ctrl+v", "paste_response"),
        Binding("ctrl+n", "skip"),
        Binding("ctrl+e", "more"),
        Binding("ctrl+d", "sample"),
    ]
    AUTO_FOCUS = "#response"

    def __init__(self, run: Run, turn: Turn) -> None:
        super().__init__()
        self.run, self.turn = run, turn
        self.client = client(run.target.client)
        self.demo = run.setup.origin is Origin.DEMO
        self.last: int | None = None
        """The trial that was saved before this one."""
        self._draft_timer: Timer | None = None
        self._boxes = {
            Box.RESPONSE: PasteBox(Box.RESPONSE, _("Paste the answer here."), classes="boxed"),
            Box.LOG: PasteBox(Box.LOG, _("optional; shows what was really read")),
        }

    def heading(self) -> str:
        return _("Trial {number} of {total}").format(number=self.turn.number, total=self.turn.total)

    def help(self) -> str:
        text = _(
            "Ask each prompt in a fresh session, and paste the whole answer back. A new paste replaces the last. "
            "You can quit at any moment: this trial comes back, with what you pasted.\n\n"
            "Q1 asks whether the answer has the demanded shape. Q2 asks whether it is right.\n\n"
            "Only a log shows that this copy of the skill was really read."
        )
        return f"{text} {_(self.client.log)}"

    def body(self) -> ComposeResult:
        yield Words(id="last")
        yield Words(id="fresh")
        yield Horizontal(Words(id="ask", classes="grow"), self.button("copy", _("Copy")), classes="line")
        yield Reader(id="prompt", classes="boxed")
        take = [self.button("sample", _("Use the sample"), primary=True)] if self.demo else []
        take += [Button("paste_response", _("Paste")), Button("file_response", _("File…"))]
        yield Horizontal(Words(id="take", classes="grow"), *take, classes="line")
        yield self._boxes[Box.RESPONSE]
        log = (Words(_("Log:"), id="log-label"), self._boxes[Box.LOG])
        yield Horizontal(*log, Button("paste_log", _("Paste")), Button("file_log", _("File…")), classes="line")

    def buttons(self) -> Iterable[Button]:
        yield self.button("save", _("Save and next"), primary=True)
        yield self.button("skip", _("Skip"))
        yield self.button("more", _("More…"))
        yield self.button("back", _("Leave"))

    def on_mount(self) -> None:
        self.query_one("#prompt").border_title = _("Prompt")
        self.show_turn(self.turn)
        self.set_interval(1, self._check_folder)
        # The grader is loaded while the evaluator is away with the first prompt.
        self.set_timer(0.3, lambda: self.run_worker(partial(import_module, "workbench.desks.receipts"), thread=True))

    def returned(self) -> None:
        self.work(partial(walk.next_turn, self.run), self.go_on)

    def show_turn(self, turn: Turn) -> None:
        self.turn = turn
        self.words("heading").show(self.heading())
        self.words("status").show(f"{self.run.name[:24]}  {progress_bar(turn.done, turn.total)}")
        fresh = _("Quit the client and start it again in the same folder.") if turn.restart else _(self.client.fresh)
        if self.demo:
            fresh = _("In a real run, you start a fresh session in your AI client.")
        prepare = [toned(f"!  {step}\n", Status.UNVERIFIED) for step in walk.handover_steps(turn)]
        self.words("fresh").show(Text.assemble(*prepare, _step(1, fresh)))
        self.words("ask").show(_step(2, _("Paste this prompt there, and send it.")))
        self.words("take").show(_step(3, _("Take its answer.") if self.demo else _(self.client.copy)))
        self.query_one(Reader).show(lambda: pieces(turn.prompt))
        for box, widget in self._boxes.items():
            widget.hold(turn.drafts.get(box, b""))
        self._title_response()
        self.set_focus(self.query_one("#sample") if self.demo else self._boxes[Box.RESPONSE])
        self.call_after_refresh(self.action_copy)

    def go_on(self, turn: Turn | None, receipt: "Receipt | None" = None) -> None:
        if turn is None:
            self.become(results_page(self.run))
            return
        if receipt:
            self.last = receipt.number
            line = Text("  ").join(toned(text, tone) for text, tone in receipt.parts)
            self.words("last").show(Text.assemble(line, plain(f"\n{receipt.why}" if receipt.why else "", "dim")))
        self.tell()
        self.show_turn(turn)

    def _check_folder(self) -> None:
        if self.is_active and not self.busy:
            with self.guarded():
                if not walk.still_stands(self.run, self.turn):
                    self.complain(_("Another window has changed this run or its folder. Choose More, then Start over."))

    def action_copy(self) -> None:
        prompt = self.turn.prompt
        self.app.copy_to_clipboard(prompt)

        def copy() -> None:
            copied = clipboard.copy(prompt)
            self.app.call_from_thread(self._say_copied, prompt, copied)

        self.run_worker(copy, thread=True, group="clipboard")

    def _say_copied(self, prompt: str, copied: bool) -> None:
        if self.is_attached and prompt == self.turn.prompt:
            unsure = _("if it does not paste: More, Save the prompt as a file")
            self.query_one("#prompt").border_subtitle = _("on your clipboard") if copied else unsure

    def on_paste(self, event: events.Paste) -> None:
        if isinstance(event, CutPaste):
            self.complain(_("The paste was cut off or too large, so it was not taken. Paste again, or use a file."))
        else:
            self._take(Box.LOG if self._boxes[Box.LOG].has_focus else Box.RESPONSE, event.text)

    def _take(self, box: Box, text: str | None) -> None:
        if text is None:
            self.complain(_("There is no clipboard to read here. Paste with your terminal's own paste key."))
        elif dropped := walk.dropped_log(text):
            self._read_file(Box.LOG, dropped)
        else:
            self._hold(walk.box_for(text, box, bool(self._boxes[Box.RESPONSE].content)), text.encode(errors="replace"))

    def _hold(self, box: Box, content: bytes) -> None:
        if self.busy:
            return
        self.tell()
        self._boxes[box].hold(content)
        self._title_response()
        self._boxes[Box.RESPONSE].focus()
        with self.guarded():
            walk.keep_draft(self.run, self.turn.number, box, content)

    def on_paste_box_typed(self, event: PasteBox.Typed) -> None:
        if self._draft_timer:
            self._draft_timer.stop()
        number, box = self.turn.number, event.box

        def keep() -> None:
            with self.guarded():
                if number == self.turn.number:
                    walk.keep_draft(self.run, number, box.box, box.content)

        self._draft_timer = self.set_timer(0.2, keep)

    def action_paste_response(self) -> None:
        self.work(clipboard.paste, partial(self._take, Box.LOG if self._boxes[Box.LOG].has_focus else Box.RESPONSE))

    def action_paste_log(self) -> None:
        self.work(clipboard.paste, partial(self._take, Box.LOG))

    def action_file_response(self) -> None:
        self._pick(Box.RESPONSE, _("The file with the answer"))

    def action_file_log(self) -> None:
        self._pick(Box.LOG, _("The client's log"))

    def _pick(self, box: Box, title: str) -> None:
        from workbench.ui.kit.files import Picker

        self.ask(Picker(title), partial(self._read_file, box))

    def _read_file(self, box: Box, path: Path) -> None:
        def held(content: bytes) -> None:
            self._boxes[box].hold(content)
            self._boxes[Box.RESPONSE].focus()

        self.work(partial(walk.draft_from_file, self.run, self.turn.number, box, path), held)

    def _is_sample(self) -> bool:
        if not self.demo:
            return False
        from workbench.desks.demo import sample_for

        return self._boxes[Box.RESPONSE].content.decode() == sample_for(self.run, self.turn.number).response

    def _title_response(self) -> None:
        sample = bool(self._boxes[Box.RESPONSE].content) and self._is_sample()
        self._boxes[Box.RESPONSE].border_title = _("Sample answer (made up)") if sample else _("Answer")

    def action_sample(self) -> None:
        if self.demo:
            from workbench.desks.demo import sample_for

            sample = sample_for(self.run, self.turn.number)
            self._hold(Box.LOG, sample.log or b"")
            self._hold(Box.RESPONSE, (sample.response or "").encode())
            self.query_one("#save").focus()

    def action_save(self, error: str | None = None, timed_out: bool = False) -> None:
        if self.busy:
            return
        run, number, via = self.run, self.turn.number, Via.SAMPLE if self._is_sample() else Via.APP
        response, log = self._boxes[Box.RESPONSE].content, self._boxes[Box.LOG].content

        def save() -> "tuple[Turn | None, Receipt]":
            from workbench.desks import receipts, recording

            submission = recording.Submission(via, response.decode() or None, log or None, error, timed_out)
            return receipts.save_and_go_on(run, number, submission)

        self.work(save, lambda result: self.go_on(*result))

    def action_skip(self) -> None:
        if self.busy:
            return
        number = self.turn.number
        walk.skip(self.run, number)
        self.go_on(walk.next_turn(self.run))
        if self.turn.number == number:
            self.tell(_("This is the only trial left."))

    def action_more(self) -> None:
        from workbench.ui.trial.more import entries

        self.menu(self.heading(), entries(self))


def _step(number: int, text: str) -> Text:
    return Text.assemble((f"{number}  ", "bold"), plain(text))
