"""Filters that read the platform's variables. Their errors never quote a value, which may be a secret."""

from __future__ import annotations

import base64
import contextlib
import json
import re
from collections.abc import Callable, Mapping
from typing import Any

import yaml
from ansible.errors import AnsibleFilterError
from ansible.module_utils.parsing.convert_bool import boolean

_DEFAULTS: dict[str, Any] = {
    "node_groups": "servers",
    "kubeconfig": "",
    "kubeconfig_paths": "/etc/rancher/rke2/rke2.yaml,/etc/rancher/k3s/k3s.yaml,/etc/kubernetes/admin.conf",
    "work_on": "",
    "package_source": "",
    "packages": "",
    "preferred_packages": "",
    "parallel": 1,
    "package_variables": "",
    "public_key": "",
    "oci_username": "",
    "oci_password": "",
    "node_labels": "",
    "ready_timeout": 900,
    "drain_timeout": 900,
    "remove_on_delete": True,
    "keep_outputs": "",
}
_LISTS = ("node_groups", "kubeconfig_paths", "packages", "preferred_packages", "node_labels", "keep_outputs")
_TRUTH = {"true": True, "false": False}
_COMMENT_OR_START = re.compile(r"^[ \t]*(#.*|---\s*)$", re.MULTILINE)


def _refuse(label: str, rule: str) -> AnsibleFilterError:
    return AnsibleFilterError(f"The input {label} {rule}.")


def _plain(value: Any) -> str:
    """Copy text without Ansible's wrapper type, which a YAML parser refuses."""
    return "".join(str(value)).lstrip("\ufeff").strip()


def _number(text: str) -> int | float | str:
    """Read a number, unless that would change how it is written, as with the version 1.30 or the code 007."""
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            if str(kind(text)) == text:
                return kind(text)
    return text


class _Loader(yaml.SafeLoader):
    """Reads YAML with JSON's types alone, so that no, on and 2030-01-01 stay text."""


_Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: _number(node.value))
_Loader.add_constructor("tag:yaml.org,2002:float", lambda _, node: _number(node.value))
_Loader.add_constructor("tag:yaml.org,2002:bool", lambda _, node: _TRUTH.get(node.value.lower(), node.value))
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _parsed(label: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    with contextlib.suppress(ValueError):  # JSON may be indented with tabs, which YAML forbids.
        return json.loads(_plain(value), parse_float=_number)
    with contextlib.suppress(yaml.YAMLError):
        return yaml.load(_plain(value), _Loader)
    raise _refuse(label, "is not valid JSON or YAML")


def _list(label: str, value: Any) -> list[Any]:
    if isinstance(value, str):
        text = _COMMENT_OR_START.sub("", _plain(value)).lstrip()
        value = _parsed(label, value) if re.match(r"\[|-\s", text) else re.split(r"[,\n]", text)
    if not isinstance(value, list):
        raise _refuse(label, "must be a list, or text with commas")
    items = [item.strip() if isinstance(item, str) else item for item in value]
    return [item for item in items if item]


def _mapping(label: str, value: Any) -> dict[str, Any]:
    parsed = _parsed(label, value) or {}
    if not isinstance(parsed, Mapping):
        raise _refuse(label, "must be a mapping, as JSON or YAML")
    return dict(parsed)


def _kubeconfig(value: Any) -> dict[str, Any]:
    if isinstance(value, str) and re.fullmatch(r"[A-Za-z0-9+/=\s]+", value):
        try:
            value = base64.b64decode(value).decode()
        except ValueError:
            raise _refuse("kubeconfig", "must be the text of a kubeconfig, plain or in base64") from None
    return _mapping("kubeconfig", value)


def _check(values: dict[str, Any]) -> None:
    for label, unit in (("parallel", "packages"), ("ready_timeout", "seconds"), ("drain_timeout", "seconds")):
        if not re.fullmatch(r"[1-9]\d*", str(values[label]).strip()):
            raise _refuse(label, f"must be a number of {unit}")
        values[label] = int(values[label])
    try:
        values["remove_on_delete"] = boolean(values["remove_on_delete"])
    except TypeError:
        raise _refuse("remove_on_delete", "must be true or false") from None
    if not values["node_groups"]:
        raise _refuse("node_groups", "must name an instance array")
    if values["work_on"] not in ("runner", "server"):
        raise _refuse("work_on", "must be runner or server")
    if values["work_on"] == "runner" and not values["kubeconfig"]:
        raise _refuse("work_on", "is runner, which needs a kubeconfig from an input or from context")
    if not values["packages"] and (not values["package_source"] or "://" in values["package_source"]):
        raise _refuse("packages", "is required, unless package_source is a folder")
    if not all(re.fullmatch(r"\w[\w./-]*=[\w.-]*", str(label)) for label in values["node_labels"]):
        raise _refuse("node_labels", "must list labels as key=value")


def settings(extravars: Mapping[str, Any]) -> dict[str, Any]:
    """Return each input, from the instance, else from configVars, else its default, and what the platform adds."""
    instance, config, context, records = (
        _mapping(name, extravars.get(name))
        for name in ("extensionInstanceVariables", "configVars", "context", "extensionInstanceRecordSet")
    )
    values = dict(_DEFAULTS)
    for layer in (config, instance):
        values.update({label: layer[label] for label in _DEFAULTS if layer.get(label) not in (None, "")})
    values.update({label: _list(label, values[label]) for label in _LISTS})
    inherited = context.get("kubeconfig") or context.get("cluster_kubeconfig") or instance.get("cluster_kubeconfig")
    values["kubeconfig"] = _kubeconfig(values["kubeconfig"] or inherited)
    values["work_on"] = values["work_on"] or ("runner" if values["kubeconfig"] else "server")
    values["package_source"] = _plain(values["package_source"])
    values["package_variables"] = _mapping("package_variables", values["package_variables"])
    _check(values)

    earlier = {**{label: instance[label] for label in values["keep_outputs"] if label in instance}, **context}
    carried = {label: value for label, value in earlier.items() if label not in _DEFAULTS}
    return {
        **values,
        "domain": records.get("baseDomain") or "",
        "earlier_stage": context.get("scale_stage") or "",
        "reading": {key: values[key] for key in ("public_key", "oci_username", "oci_password") if values[key]},
        "carried": {**carried, "cluster_kubeconfig": inherited or ""},
    }


def stack(values: Mapping[str, Any], state: str) -> dict[str, Any]:
    """Make the parameters of zarf_stack."""
    made = {
        **values["reading"],
        "state": state,
        "parallel": values["parallel"],
        "prerequisites_wait": values["ready_timeout"],
        "set_variables": _variables(values["package_variables"], values),
    }
    if not values["packages"]:
        return {**made, "folder": values["package_source"], "preferred": values["preferred_packages"]}
    return {**made, "packages": [_item(package, values, state) for package in values["packages"]]}


def _item(package: Any, values: Mapping[str, Any], state: str) -> dict[str, Any]:
    item = dict(package) if isinstance(package, Mapping) else {"path": package}
    path = str(item.get("path") or "")
    if path and values["package_source"] and "://" not in path and not path.startswith("/"):
        item["path"] = f"{values['package_source'].rstrip('/')}/{path}"
    if "set_variables" in item:
        item["set_variables"] = _variables(_mapping("packages", item["set_variables"]), values)
    if state == "absent":  # Whatever an item asks for, it is then removed whole.
        item.pop("state", None)
    return item


def _variables(given: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """Give DOMAIN the platform's value, or none. zarf's variable names ignore case."""
    variables = {str(name).upper(): value for name, value in given.items() if str(name).upper() != "DOMAIN"}
    return {**variables, "DOMAIN": values["domain"]} if values["domain"] else variables


class FilterModule:
    """Offers the filters to Ansible."""

    def filters(self) -> dict[str, Callable[..., Any]]:
        """Return the filters by name."""
        return {"metalsoft_settings": settings, "metalsoft_stack": stack}
