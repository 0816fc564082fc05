"""Part of the rollout playbook, and not meant for others: has zarf_rollout_site take one step on a site."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleActionFail, AnsibleConnectionFailure

from ..plugin_utils import items, summary
from . import call_stack, zarf

_FOR_THE_PLUGIN = ("wrapper_binary", "binary_dir", "status_file")
_FOR_THE_STEP = ("step", "order", "baseline", "elapsed", "failure")
_OF_A_FAILURE = ("cluster", "versions", "rolledBack", "unreachable")
_SEVERAL_DELEGATES = (
    "A rollout plans and undoes a site's stack as a whole, and these items have several delegates. "
    "Drop delegate_to from the items, and set zarf_delegate_to."
)


class ActionModule(call_stack.ActionModule):
    """Reports a host that does not answer as a failure, since Ansible would drop it, and end with the last one."""

    module = "airgap.zarf.zarf_rollout_site"

    def _converge(self, tmp: str | None, task_vars: dict[str, Any]) -> dict[str, Any]:
        given = {**self._task.args["site"], **self._task.args}
        is_preview = given["step"] == "preview"
        # Only the names of the others, which may be slips of the hand, or an operator's own secrets.
        variables = {**dict.fromkeys(given["names"]), **given["variables"]}
        try:
            answer = self._take_step(given, variables, tmp, task_vars)
        except AnsibleConnectionFailure as error:
            answer = {"failed": True, "msg": error.message, "zarf": {"unreachable": True}}
        except AnsibleActionFail as error:
            answer = {"failed": True, "msg": error.message}
        if not task_vars.get("ansible_diff_mode"):
            answer.pop("diff", None)
        if answer.get("failed"):  # Ansible prints a failure whole.
            found = answer.get("zarf", {})
            answer["zarf"] = {key: found[key] for key in _OF_A_FAILURE if key in found}
        elif not self._task.no_log:  # The waves are listed once all are previewed.
            summary.tell({**answer, "changed": False} if is_preview else answer, zarf.label(task_vars))
        return {**answer, "variables": variables} if is_preview else answer

    def _take_step(
        self, given: dict[str, Any], variables: dict[str, Any], tmp: str | None, task_vars: dict[str, Any]
    ) -> dict[str, Any]:
        if not given["source"]:
            raise AnsibleActionFail(call_stack.NO_STACK)
        if not given["call"]["whole"]:
            raise AnsibleActionFail(_SEVERAL_DELEGATES)
        stack = items.parameters(given["packages"], given["overrides"], given["settings"], given["call"])
        arguments, wrappers = self._with_defaults(stack, given["wrappers"])
        stack = arguments["parameters"]  # The playbook has no module_defaults.
        parameters = {
            **{key: stack[key] for key in _FOR_THE_PLUGIN if key in stack},
            **{key: given[key] for key in _FOR_THE_STEP if key in given},
            "stack": stack,
            "variables": variables,
        }
        return self._call({"parameters": parameters}, wrappers, tmp, task_vars)
