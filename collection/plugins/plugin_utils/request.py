"""What a task asks of a module's program."""

from __future__ import annotations

import datetime
import json
import posixpath
from collections.abc import Mapping
from typing import Any

from . import catalog

_GROUP = "group/airgap.zarf.zarf"


class Request:
    """A task's arguments, ready to send, and the few of them that the plugin acts on."""

    def __init__(self, action: Any, task_vars: dict[str, Any]) -> None:
        """Gather the task's parameters, Ansible's switches and the task's environment."""
        self._task = action._task
        self.module = catalog.module(self._task.action)
        self._defaulted = _from_group_defaults(self._task, action._templar)
        self._variables: dict[str, Any] = {}
        self.environment: str = action._compute_environment_string(self._variables)
        self.quiet = bool(self._task.no_log)

        arguments = dict(self._task.args)
        action._update_module_args(self.module.name, arguments, task_vars)
        self.payload = encode({**arguments, "_ansible_zarf_optional": self._defaulted})

    def setting(self, name: str) -> str:
        """Return a text parameter, given directly or in `parameters`, or "" if it is unset."""
        more = self._task.args.get("parameters")
        value = more.get(name) if isinstance(more, Mapping) else None
        return str(value or self._task.args.get(name) or "")

    def status_file(self) -> str:
        """Return the progress file that the task chose, or "" if it chose none."""
        path = self.setting("status_file") or str(self._variables.get("ZARF_STATUS_FILE") or "")
        return posixpath.join(self.setting("directory"), path) if path and not path.startswith("~") else path


def encode(arguments: Mapping[str, Any]) -> bytes:
    """Write the object that a program reads."""
    return json.dumps({**arguments, "_ansible_zarf_protocol": catalog.PROTOCOL}, default=_plain).encode("ascii")


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (set, frozenset, range)):
        return list(value)
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    return str(value)  # This also decrypts a vaulted string.


def _from_group_defaults(task: Any, templar: Any) -> list[str]:
    """List the parameters that only the action group's defaults gave, which a module that lacks them drops.

    A name that no module takes is left off the list, so that a misspelt default is still an error.
    """
    defaults: dict[str, Any] = {}
    for layer in task.module_defaults or []:
        defaults.update(layer)
    if not defaults.get(_GROUP):
        return []

    def names(arguments: object) -> set[str]:
        resolved = templar.template(arguments) if isinstance(arguments, str) else arguments
        return set(resolved) if isinstance(resolved, Mapping) else set()

    written = task.get_ds() or {}
    own = (written.get(task.action), written.get("args"), defaults.get(task.resolved_action))
    return sorted(names(defaults[_GROUP]).difference(*map(names, own)) & catalog.all_options())
