"""The items of the deploy_packages role, on their way to zarf_stack and back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleActionFail


def set_only(mapping: Mapping[str, Any]) -> dict[str, Any]:
    """Drop what is unset: null, empty text, and omit as cores before 2.19 spell it."""
    return {
        key: value
        for key, value in mapping.items()
        if value is not None and not (isinstance(value, str) and re.fullmatch(r"|__omit_place_holder__\w+", value))
    }


def flat(entry: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Return an item's keys that are set, with those of its `parameters` and of the override for its `name`."""
    override = overrides.get(str(entry.get("name")))
    item = set_only({**entry, **(override if isinstance(override, Mapping) else {})})
    more = set_only(item.pop("parameters")) if isinstance(item.get("parameters"), Mapping) else {}
    return {**more, **item}


def module_of(item: Mapping[str, Any]) -> str:
    """Name the module that an item stands for, as far as its keys tell."""
    if item.get("state") == "absent":
        return "zarf_package_remove"
    return "zarf_init" if item.get("package_type") == "init" or "init_package" in item else "zarf_package_deploy"


def parameters(
    entries: list[Any], overrides: Mapping[str, Any], settings: Mapping[str, Any], call: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the parameters of one call. What is wrong with an item is for the module to say."""
    names = [entry.get("name") for entry in entries if isinstance(entry, Mapping)]
    others = {name: keys for name, keys in overrides.items() if name not in names or not isinstance(keys, Mapping)}
    made = set_only({**settings, "overrides": others or None})
    if settings.get("plan_digest") == "":  # Taken for unset, it would apply a plan that no one has reviewed.
        raise AnsibleActionFail("zarf_stack_plan_digest is empty. Give it a preview's digest, or leave it undefined.")
    if entries or made.keys().isdisjoint(("folder", "bundle")):
        made["packages"] = [_sent(entry, overrides) for entry in entries]
    if call["whole"]:
        return made
    if "plan_digest" in made or "plan_file" in made:
        raise AnsibleActionFail(
            "zarf_stack_plan_digest and zarf_stack_plan_file cover the items of one delegate, and these have several. "
            "Drop delegate_to from the items, or use the role once for each delegate."
        )
    if others:
        known = ", ".join(map(str, filter(None, names))) or "none has one"
        raise AnsibleActionFail(
            f"zarf_package_overrides has {', '.join(map(str, others))}. As the items have several delegates, each "
            f"override must be a mapping under an item's name: {known}."
        )
    return {**made, "positions": list(range(call["first"], call["last"] + 1))}


def _sent(entry: Any, overrides: Mapping[str, Any]) -> Any:
    if not isinstance(entry, Mapping):
        return {"path": entry} if isinstance(entry, str) else entry
    return {key: value for key, value in flat(entry, overrides).items() if key != "delegate_to"}


def results(call: Mapping[str, Any], packages: list[Any], diff: list[Any]) -> list[dict[str, Any]]:
    """Shape the call's entries of zarf.packages as the results of their own modules. With none, nothing was started."""
    positions = range(call["first"], call["last"] + 1)
    unstarted = [{"position": position, "status": "blocked"} for position in positions]
    return [
        {
            **{"changed": False, "msg": "not started", "warnings": [], "zarf": {}},
            **package,
            "failed": package["status"] == "failed",
            "diff": [entry for entry in diff if entry.get("position") == package["position"]],
        }
        for package in packages or unstarted
        if call["whole"] or package["position"] in positions
    ]
