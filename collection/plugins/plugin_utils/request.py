"""What a task asks of a module's program."""

from __future__ import annotations

import datetime
import json
import posixpath
from collections.abc import Mapping
from typing import Any

from . import catalog

_GROUP = "group/airgap.zarf.zarf"
_ITEM_MODULES = ("zarf_init", "zarf_package_deploy", "zarf_package_remove")


class Request:
    """A task's arguments, ready to send, and the few of them that the plugin acts on."""

    def __init__(self, action: Any, task_vars: dict[str, Any]) -> None:
        """Gather the task's parameters, Ansible's switches and the task's environment."""
        self._task = action._task
        self.module = catalog.module(self._task.action)
        for_group, for_module = _defaulted(self._task, self.module.name, action._templar)
        self._variables: dict[str, Any] = {}
        self.environment: str = action._compute_environment_string(self._variables)
        self.quiet = bool(self._task.no_log)

        more = self._task.args.get("parameters")
        overridden = for_module.intersection(more) if isinstance(more, Mapping) else set()
        arguments = {name: value for name, value in self._task.args.items() if name not in overridden}
        # A name that no module takes is not optional, so that a misspelt default is still an error.
        optional = sorted(for_group & catalog.all_options())
        action._update_module_args(self.module.name, arguments, task_vars)
        if self.module.name == "zarf_stack":
            arguments["_ansible_zarf_defaults"] = _item_defaults(self._task, action._templar)
        self.payload = encode({**arguments, "_ansible_zarf_optional": optional})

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


def module_defaults(task: Any) -> dict[str, Any]:
    """Merge the task's layers of module_defaults as Ansible does. The values may still be templates."""
    return {name: arguments for layer in task.module_defaults or [] for name, arguments in layer.items()}


def evaluated_defaults(task: Any, templar: Any, name: str) -> dict[str, Any]:
    """Return the module_defaults of another module, or of a group, as its own task would get them."""
    return dict(_without_omit(templar.template(module_defaults(task).get(name) or {})))


def _without_omit(value: Any) -> Any:
    """Drop each key, at any depth, whose value is omit as cores before 2.19 spell it."""
    if isinstance(value, Mapping):
        return {key: _without_omit(member) for key, member in value.items() if not _is_omit(member)}
    return [_without_omit(member) for member in value] if isinstance(value, list) else value


def _is_omit(value: object) -> bool:
    return isinstance(value, str) and value.startswith("__omit_place_holder__")


def _item_defaults(task: Any, templar: Any) -> dict[str, Any]:
    """Return the module_defaults of the modules that a stack runs."""
    return {name: evaluated_defaults(task, templar, f"airgap.zarf.{name}") for name in _ITEM_MODULES}


def _defaulted(task: Any, module: str, templar: Any) -> tuple[set[str], set[str]]:
    """Name the parameters that only the action group's defaults gave, and those that only the module's own gave."""
    defaults, written = module_defaults(task), task.get_ds() or {}
    for_group, for_module = defaults.get(_GROUP), defaults.get(f"airgap.zarf.{module}")
    if not for_group and not for_module:
        return set(), set()

    def names(arguments: object) -> set[str]:
        resolved = templar.template(arguments) if isinstance(arguments, str) else arguments
        return set(resolved) if isinstance(resolved, Mapping) else set()

    own = names(written.get(task.action)) | names(written.get("args"))
    return names(for_group) - names(for_module) - own, names(for_module) - own
