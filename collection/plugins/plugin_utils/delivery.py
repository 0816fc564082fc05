"""Gets a module's program and its arguments to the host, in one round trip when the program is already there."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from ansible.errors import AnsibleActionFail

from . import script

if TYPE_CHECKING:
    from collections.abc import Callable

    from .host import Host, Reply
    from .request import Request

_CURES = "Set binary_dir to {folder}, or wrapper_binary to a copy of {program} that is installed on the host."

# For each event that ends a task: its cause, and the kind of folder that would cure it.
_FAILURES = {
    "noexec": ("Programs cannot run from {detail}: it is mounted noexec, or a policy forbids it.", "allows execution"),
    "denied": (
        "The host cannot run {detail}: a noexec mount or a policy such as fapolicyd forbids it, "
        "or it is built for another platform.",
        "allows execution",
    ),
    "unwritable": ("Cannot write the program to {detail}.", "the user can write and that has free space"),
    "unsafe": (
        "Other users could replace a program in {detail}, so it is not used.",
        "only its user or root can write",
    ),
    "damaged": ("The program's checksum changed on its way to {detail}.", "is on a sound disk"),
}


class Delivery:
    """Finds or installs the program on the host, and then runs a script that has it as $program."""

    def __init__(
        self, host: Host, request: Request, during: Callable[[], AbstractContextManager[None]] = nullcontext
    ) -> None:
        """Prepare a delivery. Each script runs inside the context that `during` makes."""
        self._host = host
        self._request = request
        self._during = during
        self._arguments_file = ""

    def run(self, then: str) -> Reply:
        """Return the reply of the script `then`, or raise the reason why it could not run."""
        reply = self._deliver(then)
        program = self._request.module.program
        if reply.event == "unsupported":
            raise self._request.module.no_binary(reply.detail)
        if reply.event == "no-wrapper":
            message = (
                f"wrapper_binary: {reply.detail} is not a program that the user can run on the host "
                f"(become changes PATH, and a noexec mount forbids it). Install {program} there, or unset it."
            )
        elif reply.event in _FAILURES:
            cause, folder = _FAILURES[reply.event]
            cures = _CURES.format(folder=f"a folder that {folder}", program=program)
            message = f"{cause.format(detail=reply.detail)} {cures}\n{_last_words(reply)}"
        elif not reply.event:
            message = (
                f"The host's shell ended with status {reply.status} before {program} answered.\n{_last_words(reply)}"
            )
        else:
            return reply
        raise AnsibleActionFail(message.strip())

    def _deliver(self, then: str) -> Reply:
        module = self._request.module
        if wrapper := self._request.setting("wrapper_binary"):
            return self._attempt(script.preinstalled(wrapper, self._request.environment), then)
        if self._host.is_controller:
            reply = self._attempt(script.in_place(module.controller_binary()), then)
            if reply.event != "absent":
                return reply
        binaries = module.binaries()
        if not binaries:
            raise module.no_binary()
        folder = self._request.setting("binary_dir")
        reply = self._attempt(script.cached(binaries, folder), then)
        if reply.event != "absent":
            return reply
        return self._attempt(script.cached(binaries, folder, self._host.stage_program(binaries[reply.detail])), then)

    def _attempt(self, locate: str, then: str) -> Reply:
        payload = self._request.payload
        if self._host.takes_stdin and not self._arguments_file:
            with self._during():
                reply = self._host.shell(script.compose("", locate, then), payload)
            if reply.event != "terminal":
                return reply
        self._arguments_file = self._arguments_file or self._host.stage_secret(payload)
        with self._during():
            return self._host.shell(script.compose(self._arguments_file, locate, then))


def _last_words(reply: Reply) -> str:
    lines = f"{reply.stdout}\n{reply.stderr}".splitlines()
    noise = ("debug", "OpenSSH", "Shared connection to", "Connection to")
    return "\n".join([line for line in lines if line.strip() and not line.startswith(noise)][-5:])
