"""Part of the rollout playbook, and not meant for others: gives the sites' answers to zarf_rollout_report."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase

from ..plugin_utils import compat, controller, summary


class ActionModule(ActionBase):
    """Runs on the controller, whichever host's task it is, so it needs no host to answer."""

    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        """Return the module's result. `registers` names the variables that hold each host's answers."""
        super().run(tmp, task_vars)
        compat.hide_source(self._task)
        parameters, hostvars = dict(self._task.args), (task_vars or {})["hostvars"]
        registers = parameters.pop("registers")
        parameters["answers"] = {host: _answers(hostvars[host], registers) for host in parameters["hosts"]}
        try:
            result = controller.run_module(
                "zarf_rollout_report", {**parameters, "_ansible_check_mode": self._task.check_mode}
            )
        except AnsibleError as error:
            return {"failed": True, "msg": error.message}
        summary.tell({**result, "changed": True}, "rollout")
        summary.shorten(result)
        return dict(compat.untrusted(result))


def _answers(variables: Any, registers: dict[str, str]) -> list[dict[str, Any]]:
    """Name each answer's step here, as a task that Ansible could not start has none."""
    found = {step: variables.get(name) for step, name in registers.items()}
    return [
        {"step": step, **{key: answer[key] for key in ("failed", "zarf", "variables") if key in answer}}
        | {"msg": str(answer.get("msg", ""))}
        for step, answer in found.items()
        if answer and not answer.get("skipped")
    ]
