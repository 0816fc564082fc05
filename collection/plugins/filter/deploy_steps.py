"""The deploy_steps filter, which turns the items of the deploy_packages role into module calls."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from ansible.errors import AnsibleFilterError
from ansible.module_utils.parsing.convert_bool import boolean

from ..plugin_utils import catalog

DOCUMENTATION = r"""
name: deploy_steps
short_description: List the module calls of the deploy_packages role
description:
  - Part of the C(airgap.zarf.deploy_packages) role, and not meant for playbooks.
    It checks the keys of the items, and lists a prerequisites check and a deploy, or a removal, for each.
positional: settings, step
options:
  _input:
    description: The role's items.
    type: list
    elements: dict
    required: true
  settings:
    description: The role's variables.
    type: dict
    required: true
  step:
    description: One of the steps, to get its parameters in place of the list.
    type: dict
"""

EXAMPLES = r"""
- name: List the steps
  ansible.builtin.debug:
    msg: "{{ zarf_packages_to_deploy | airgap.zarf.deploy_steps(settings) }}"
"""

RETURN = r"""
_value:
  description: The steps, which hold no parameter and so no secret, or the parameters of one step.
  type: raw
"""

_CHECK, _INIT, _DEPLOY, _REMOVE = "zarf_prerequisites", "zarf_init", "zarf_package_deploy", "zarf_package_remove"
_SOURCE_KEYS = ("path", "package", "init_package")
_CHOICES = {"package_type": ("package", "deploy", "init"), "state": ("present", "absent")}
_ROLE_KEYS = frozenset(
    ("path", "name", "version", "delegate_to", "log_dest", "check_prerequisites", "prerequisites_wait", *_CHOICES)
)
# These belong to the acting module's own program and run.
_NOT_FOR_CHECK = ("wrapper_binary", "status_file")


@cache
def _options(module: str) -> frozenset[str]:
    return catalog.module(module).options


def _set_only(mapping: Mapping[str, Any]) -> dict[str, Any]:
    """Drop what is unset: null, empty text, and omit as cores before 2.19 spell it."""
    return {
        key: value
        for key, value in mapping.items()
        if value is not None and not (isinstance(value, str) and re.fullmatch(r"|__omit_place_holder__\w+", value))
    }


class _Item:
    """One entry of zarf_packages_to_deploy, over the role's variables."""

    def __init__(self, entry: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
        self.own = _set_only({**entry, **settings["overrides"].get(entry.get("name"), {})})
        if isinstance(self.own.get("parameters"), Mapping):
            more = _set_only(self.own.pop("parameters"))
            self.own = {**more, **self.own}
        is_init = self.own.get("package_type") == "init" or "init_package" in self.own
        self.installer = _INIT if is_init else _DEPLOY
        self.module = _REMOVE if self.own.get("state") == "absent" else self.installer
        kind = "remove" if self.module == _REMOVE else "init" if is_init else "package"
        self.values = {**_set_only(settings["all"]), **_set_only(settings.get(kind, {})), **self.own}
        self.for_check = _set_only(settings["check"])
        self.source = next((self.own[key] for key in _SOURCE_KEYS if key in self.own), "")
        if not self.source and self.module == _REMOVE:
            self.source = self.own.get("name", "")

    def problems(self) -> list[str]:
        # An item that is turned to absent may keep the keys that deployed it.
        known = _ROLE_KEYS | _options(self.installer) | _options(self.module)
        found = [self._unknown(str(key), known) for key in self.own if key not in known]
        for key, choices in _CHOICES.items():
            if self.own.get(key, choices[0]) not in choices:
                found.append(f"{key} must be one of {', '.join(choices)}")
        if sum(key in self.own for key in _SOURCE_KEYS) > 1:
            found.append(f"only one of {', '.join(_SOURCE_KEYS)} may be set")
        if not self.source and not (self.module == _INIT and "directory" in self.own):
            found.append("path is required")
        try:
            self.is_checked()
        except TypeError:
            found.append("check_prerequisites must be true or false")
        return found

    def _unknown(self, key: str, known: frozenset[str]) -> str:
        if self.installer != _INIT and key in _options(_INIT):
            return f"{key} is only for an item with package_type: init"
        nearest = difflib.get_close_matches(key, sorted(known), n=1)
        cure = f"did you mean {nearest[0]}?" if nearest else f"see ansible-doc airgap.zarf.{self.module}"
        return f"{key} is not a key of the role or a parameter of {self.module}; {cure}"

    def is_checked(self) -> bool:
        return self.module != _REMOVE and bool(boolean(self.values.get("check_prerequisites", True)))

    def file_name(self) -> str:
        """Return the end of the source, without the login or the query that an address may hold."""
        address = str(self.source or "init")
        if "://" in address:
            address = re.sub(r"://[^/]*@", "://", address).partition("?")[0]
        return address.rstrip("/").rpartition("/")[2]

    def parameters(self, module: str, is_first: bool) -> dict[str, Any]:
        chosen = {key: value for key, value in self.values.items() if key in _options(module) - _ROLE_KEYS}
        if module == _CHECK:
            chosen = {key: value for key, value in chosen.items() if key not in _NOT_FOR_CHECK} | self.for_check
            wait = self.values.get("prerequisites_wait")
            return _set_only({**chosen, "package": self.source or ".", "wait": wait, "enforce_in_check_mode": is_first})
        return _set_only({**chosen, "init_package" if module == _INIT else "package": self.source})

    def steps(self, index: int, settings: Mapping[str, Any]) -> list[dict[str, Any]]:
        name, result_dir, prefix = self.file_name(), settings["result_dir"], settings["result_prefix"]
        stem = re.sub(r"[^\w.-]", "_", re.sub(r"\.tar(\.zst)?(\.part000)?$", "", name))
        log = self.values.get("log_dest") or (result_dir and f"{result_dir}/{prefix}{index + 1}-{stem}.json")
        verb = {_INIT: "init", _DEPLOY: "deploy", _REMOVE: "remove"}[self.module]
        needs_nothing = "delegate_to" not in self.own and self.source in settings.get("need_nothing", ())
        calls = [(_CHECK, "check", "")] if self.is_checked() and not needs_nothing else []
        host = self.values.get("delegate_to", "localhost")
        return [
            {"index": index, "module": module, "label": f"{index + 1}: {word} {name}", "host": host, "log": path}
            for module, word, path in (*calls, (self.module, verb, log))
        ]


def deploy_steps(entries: Any, settings: Mapping[str, Any], step: Mapping[str, Any] | None = None) -> Any:
    """Return every step, after checking all the items, or the parameters of one step."""
    if step is not None:
        return _Item(entries[step["index"]], settings).parameters(step["module"], step["number"] == 0)
    steps: list[dict[str, Any]] = []
    problems = [
        f"zarf_package_overrides.{name} must be a mapping"
        for name, keys in settings["overrides"].items()
        if not isinstance(keys, Mapping)
    ]
    for index, entry in enumerate([] if problems else entries):
        if not isinstance(entry, Mapping):
            problems.append(f"zarf_packages_to_deploy[{index}] must be a mapping with path")
            continue
        item = _Item(entry, settings)
        if found := item.problems():
            problems += [f"zarf_packages_to_deploy[{index}]: {problem}" for problem in found]
        else:
            steps += item.steps(index, settings)
    if not problems:
        problems = _unused(settings["overrides"], [entry.get("name") for entry in entries])
    if problems:
        raise AnsibleFilterError("Nothing was deployed:\n- " + "\n- ".join(problems))
    return [{**step, "number": number} for number, step in enumerate(steps)]


def _unused(overrides: Mapping[str, Any], names: list[Any]) -> list[str]:
    known = ", ".join(str(name) for name in names if name) or "none"
    return [
        f"zarf_package_overrides names {name}, and the items' names are: {known}"
        for name in overrides
        if name not in names
    ]


class FilterModule:
    """Offers the filter to Ansible."""

    def filters(self) -> dict[str, Callable[..., Any]]:
        """Return the filters by name."""
        return {"deploy_steps": deploy_steps}
