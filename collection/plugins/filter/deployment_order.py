"""The deployment_order filter: a call of zarf_stack_plan on the controller."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ansible.utils.display import Display

from ..plugin_utils.compat import untrusted
from ..plugin_utils.controller import run_module

DOCUMENTATION = r"""
name: deployment_order
version_added: 0.1.0
short_description: Order described packages by their prerequisites
description:
  - Orders packages as M(airgap.zarf.zarf_stack_plan) does, by running it on the controller.
    It reads no package and no cluster.
positional: deployed, preferred
options:
  _input:
    description:
      - The packages, each with C(path), C(name), C(version) and C(prerequisites), which is a document or null.
        C(package_type) may mark an init package. Other keys are ignored.
    type: list
    elements: dict
    required: true
  deployed:
    description: The deployed packages, as names, or as mappings with C(package) or C(name), and perhaps C(version).
    type: list
    elements: raw
    default: []
  preferred:
    description: Package names, the most preferred first, that decide among alternatives.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Order the candidates again, with another preference
  ansible.builtin.set_fact:
    zarf_packages_to_deploy: "{{ zarf_plan_candidates | airgap.zarf.deployment_order(preferred=['longhorn']) }}"
"""

RETURN = r"""
_value:
  description:
    - The packages to deploy, in order, each with C(path), C(name) and C(version).
      An init package also has C(package_type).
  type: list
  elements: dict
"""

_KEYS = ("path", "name", "version", "package_type", "shasum", "prerequisites")


def deployment_order(candidates: Any, deployed: Any = None, preferred: Any = None) -> Any:
    """Return the packages to deploy, in order."""
    if isinstance(candidates, (list, tuple)):
        candidates = [{k: c[k] for k in _KEYS if k in c} if isinstance(c, dict) else c for c in candidates]
    plan = run_module(
        "zarf_stack_plan",
        {"candidates": candidates or [], "deployed": deployed, "preferred": preferred, "use_cluster": False},
    )
    for warning in plan.get("warnings", []):
        Display().warning(warning)
    for package in plan["packages"]:
        if package["package_type"] != "init":
            del package["package_type"]
    return untrusted(plan["packages"])


class FilterModule:
    """Offers the filter to Ansible."""

    def filters(self) -> dict[str, Callable[..., Any]]:
        """Return the filters by name."""
        return {"deployment_order": deployment_order}
