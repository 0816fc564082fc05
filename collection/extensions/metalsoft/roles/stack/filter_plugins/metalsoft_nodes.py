"""Filters that match the platform's inventory with the cluster's nodes."""

from __future__ import annotations

import ipaddress
from collections.abc import Callable, Mapping
from typing import Any

from ansible.errors import AnsibleFilterError


def hosts(groups: Mapping[str, list[str]], labels: list[str]) -> dict[str, Any]:
    """Sort the hosts of the instance arrays into staying, leaving and joining."""
    for label in labels:
        if not groups.get(label):
            known = ", ".join(name for name in groups if name not in ("all", "ungrouped") and groups[name]) or "none"
            message = f"The group {label} matches no host. Set the input node_groups to some of: {known}."
            raise AnsibleFilterError(message)
    joining = {host: label for label in labels for host in groups.get(f"{label}_scale_out", [])}
    return {
        "staying": [host for label in labels for host in groups[label] if host not in joining],
        "leaving": [host for label in labels for host in groups.get(f"{label}_scale_in", [])],
        "joining": list(joining),
        "labels": joining,
    }


def _short(name: str) -> str:
    try:
        return str(ipaddress.ip_address(name))
    except ValueError:
        return name.partition(".")[0]


def _node_of(host: str, variables: Mapping[str, Any], cluster: list[Any]) -> str:
    """Find a host's node by a full name or address, or else by a name that one of the two gives without its domain."""
    probe = variables.get("stack_probe") or {}
    answered = probe.get("stdout", "").split()[-1:] if probe.get("rc") == 0 else []
    names = {str(name).lower() for name in (host, variables.get("ansible_host"), *answered) if name}
    known = {
        node["metadata"]["name"]: {node["metadata"]["name"]}
        | {entry["address"].lower() for entry in node.get("status", {}).get("addresses", [])}
        for node in cluster
    }
    found = [node for node, aliases in known.items() if aliases & names] or [
        node
        for node, aliases in known.items()
        if aliases & {_short(name) for name in names} or names & {_short(alias) for alias in aliases}
    ]
    if len(found) > 1:
        message = f"The server {host} could be any of the nodes {', '.join(found)}. Delete the stale ones."
        raise AnsibleFilterError(message)
    return str(found[0]) if found else ""


def _is_ready(node: Mapping[str, Any]) -> bool:
    conditions = node.get("status", {}).get("conditions", [])
    return any(condition["type"] == "Ready" and condition["status"] == "True" for condition in conditions)


def nodes(cluster: list[Any], servers: Mapping[str, Any], hostvars: Mapping[str, Any]) -> dict[str, Any]:
    """Name the nodes that leave, those that have joined by instance array, and the servers still awaited."""
    node_of = {
        host: _node_of(host, hostvars[host], cluster)
        for host in (*servers["staying"], *servers["leaving"], *servers["joining"])
    }
    ready = {node["metadata"]["name"] for node in cluster if _is_ready(node)}
    # A server that stays or joins may have been given the address of one that left.
    kept = {"", *(node_of[host] for host in (*servers["staying"], *servers["joining"]))}
    joined: dict[str, list[str]] = {}
    for host, label in servers["labels"].items():
        if node_of[host] in ready:
            joined.setdefault(label, []).append(node_of[host])
    leaving = sorted({node_of[host] for host in servers["leaving"]} - kept)
    return {
        "leaving": leaving,
        "not_ready": [name for name in leaving if name not in ready],
        "joining": joined,
        "awaited": [host for host in servers["joining"] if node_of[host] not in ready],
    }


class FilterModule:
    """Offers the filters to Ansible."""

    def filters(self) -> dict[str, Callable[..., Any]]:
        """Return the filters by name."""
        return {"metalsoft_hosts": hosts, "metalsoft_nodes": nodes}
