"""The stack_calls filter, which shares the items of the deploy_packages role among their delegates."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Any

from ..plugin_utils import items

DOCUMENTATION = r"""
name: stack_calls
version_added: 0.1.0
short_description: List the calls of zarf_stack that the deploy_packages role makes
description:
  - Part of the C(airgap.zarf.deploy_packages) role, and not meant for playbooks.
    Consecutive items with one delegate share a call.
positional: overrides, delegate
options:
  _input:
    description: The role's items.
    type: list
    elements: dict
    required: true
  overrides:
    description: More keys for the items, by name.
    type: dict
    required: true
  delegate:
    description: The host of the items that name none.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: List the calls
  ansible.builtin.debug:
    msg: "{{ zarf_packages_to_deploy | airgap.zarf.stack_calls({}, 'localhost') }}"
"""

RETURN = r"""
_value:
  description: Each call's host and its first and last position. It holds no parameter, and so no secret.
  type: list
  elements: dict
"""


def stack_calls(entries: list[Any], overrides: Mapping[str, Any], delegate: str) -> list[dict[str, Any]]:
    """Return one call for each run of items with one delegate. A folder has no items, and one call."""
    own = [items.flat(entry, overrides) if isinstance(entry, Mapping) else {} for entry in entries]
    runs = [(host, len(list(run))) for host, run in groupby(item.get("delegate_to", delegate) for item in own)]
    calls, last, whole = [], 0, len(runs) <= 1
    for host, length in runs or [(delegate, 0)]:
        first, last = last + 1, last + length
        label = "the stack" if whole else f"items {first} to {last}"
        calls.append({"host": host, "first": first, "last": last, "whole": whole, "label": label})
    return calls


class FilterModule:
    """Offers the filter to Ansible."""

    def filters(self) -> dict[str, Callable[..., Any]]:
        """Return the filters by name."""
        return {"stack_calls": stack_calls}
