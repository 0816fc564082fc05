"""Prints a module's steps while it runs, from the status file that it keeps on the host."""

from __future__ import annotations

import contextvars
import json
import secrets
import threading
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ansible.errors import AnsibleError
from ansible.utils.display import Display

from . import compat, script

if TYPE_CHECKING:
    from collections.abc import Iterator

    from .host import Host, Reply
    from .request import Request

# A run that ends within the first pause costs no second command.
_PAUSE_SECONDS = 1.0
_JOIN_SECONDS = 5.0


def say(label: str, text: str) -> None:
    """Print a line. Package text must not drive the terminal, and stdout may belong to a callback that prints JSON."""
    line = "".join(char if char.isprintable() else " " for char in text)
    Display().display(f"[{label}] {line}", stderr=True)


class Progress:
    """Follows one task. Each step is printed once and in order, however short it was."""

    def __init__(self, host: Host, request: Request, label: str) -> None:
        """Prepare to follow a task, whose lines start with the label. An empty token means that there are none."""
        self.token = "" if request.quiet or request.module.read_only else secrets.token_hex(8)
        self._host = host
        self._request = request
        self._label = label
        self._printed = 0
        self._lock = threading.Lock()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Print steps as they come, for as long as the block runs. Where that is not safe, finish prints them all."""
        if not self.token or not self._host.runs_commands_at_once:
            yield
            return
        compat.let_threads_display()
        done = threading.Event()
        arguments = (self._watch, self._host.for_another_thread(), done)
        thread = threading.Thread(target=contextvars.copy_context().run, args=arguments, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join(_JOIN_SECONDS)

    def finish(self, reply: Reply) -> None:
        """Print the steps that are left, from the status that the run reported at its end."""
        self._print(reply.detail, final=True)

    def _watch(self, host: Host, done: threading.Event) -> None:
        while not done.wait(_PAUSE_SECONDS):
            try:
                reply = host.shell(script.watch(self._request, self.token, self._printed + 1))
            except (AnsibleError, OSError) as error:
                Display().vvv(f"Live progress has stopped, and the task goes on: {error}")
                return
            self._print(reply.detail, final=False)

    def _print(self, text: str, *, final: bool) -> None:
        try:
            status = json.loads(text)
            steps = [(int(step["seq"]), str(step["text"]), round(step["elapsed"])) for step in status["steps"]]
        except (ValueError, KeyError, TypeError):
            return  # There is no status yet, or the file is not ours.
        if not final and status.get("status") != "running":
            return  # It may be an earlier run's.
        with self._lock:
            for number, step, seconds in steps:
                if number > self._printed:
                    self._printed = number
                    say(self._label, f"{step} ({seconds // 60}:{seconds % 60:02})")
