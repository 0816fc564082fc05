"""The task's host, reached through the action's connection and become settings."""

from __future__ import annotations

import copy
import posixpath
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail

from . import compat

_REPORT = "\nzarf-ansible:"
# By their modules, since other plugins borrow these two's transport names.
_PROCESS_PER_COMMAND = ("ansible.plugins.connection.ssh", "ansible.plugins.connection.local")
_UNSAFE_BYTE = re.compile(rb"""[^ -~]|[$!'"`\\%]""")


def one_line(script: str) -> str:
    """Return a command that runs the script, and that no login shell on its way can alter.

    sudo -i drops newlines and lets variables expand, and tcsh refuses a newline or a ! within quotes. So those travel
    as printf's escapes, which takes no program on the host, and leaves stdin to the script.
    """
    escaped = _UNSAFE_BYTE.sub(lambda found: b"\\%03o" % ord(found[0]), script.encode("utf-8", "surrogateescape"))
    printing = f"printf '{escaped.decode('ascii')}'"
    return shlex.join(["/bin/sh", "-c", f'eval "`{printing}`"'])


@dataclass(frozen=True)
class Reply:
    """What a script printed. Its last line is a report: a word for the event, and some detail."""

    event: str
    detail: str
    stdout: str
    stderr: str
    status: int


class Host:
    """Runs scripts as the module's user, and stages files for them. It needs no Python on the host."""

    def __init__(self, action: Any) -> None:
        """Wrap an action plugin."""
        self._action = action
        self._connection = action._connection
        self._folders: list[str] = []

    @property
    def is_controller(self) -> bool:
        """Whether the host sees the collection's own files."""
        return bool(self._connection.transport == "local")

    @property
    def takes_stdin(self) -> bool:
        """Whether a command can be given input. become may need a terminal, unless pipelining says otherwise."""
        if self._connection.become:
            return bool(self._action._is_pipelining_enabled("new"))
        wants_terminal = getattr(self._connection, "_is_tty_requested", lambda: False)
        return bool(self._connection.has_pipelining) and not wants_terminal()

    @property
    def runs_commands_at_once(self) -> bool:
        """Whether a second command can run beside the first. Other connections may send all through one shell."""
        return type(self._connection).__module__ in _PROCESS_PER_COMMAND

    def shell(self, script: str, stdin: bytes | None = None) -> Reply:
        """Run a POSIX shell script."""
        output = self._action._low_level_execute_command(one_line(script), in_data=stdin)
        done = compat.mapping(output, "_low_level_execute_command", "rc", "stdout", "stderr")
        stdout, found, report = ("\n" + done["stdout"]).rpartition(_REPORT)
        if not found:
            stdout, report = done["stdout"], ""
        event, _space, detail = report.partition("\n")[0].strip().partition(" ")
        return Reply(event, detail, stdout, done["stderr"], done["rc"])

    def stage_secret(self, data: bytes) -> str:
        """Put data in a 0600 file in a 0700 folder, which only the login user and the module's user can read."""
        folder, path = self._new_folder("arguments.json")
        self._action._transfer_data(path, data)
        self._chmod([path], "600")
        if self._action._is_become_unprivileged():
            self._action._fixup_perms2([path], execute=False)
            self._action._fixup_perms2([folder], execute=True)
        return path

    def stage_program(self, source: Path) -> str:
        """Upload a program. It is no secret, so an unprivileged become user needs no ACL to read it."""
        folder, path = self._new_folder(source.name)
        self._connection.put_file(str(source), path)
        if self._action._is_become_unprivileged():
            self._chmod([folder, path], "a+rX")
        return path

    def clean_up(self) -> None:
        """Remove what was staged."""
        while self._folders:
            self._action._remove_tmp_path(self._folders.pop())

    def for_another_thread(self) -> Host:
        """Return the same host for concurrent use. Connections and become plugins keep state about their command."""
        action = copy.copy(self._action)
        action._connection = copy.copy(self._connection)
        action._connection.become = copy.copy(self._connection.become)
        return Host(action)

    def _new_folder(self, name: str) -> tuple[str, str]:
        """Return a new folder and a path in it. An earlier one may belong to the become user by now."""
        self._folders.append(self._action._make_tmp_path())
        self._connection._shell.tmpdir = None
        return self._folders[-1], posixpath.join(self._folders[-1], name)

    def _chmod(self, paths: list[str], mode: str) -> None:
        if self._action._remote_chmod(paths, mode)["rc"] != 0:
            message = f"Cannot set the mode of {paths[0]} on the host. Point remote_tmp at a folder that allows it."
            raise AnsibleActionFail(message)
