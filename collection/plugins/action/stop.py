"""Part of the roles, and not meant for playbooks: fails with a message, and nothing else."""

from __future__ import annotations

from typing import Any

from ansible.plugins.action import ActionBase

from ..plugin_utils import compat


class ActionModule(ActionBase):
    """Is ansible.builtin.fail, without the lines of the role that Ansible would quote as the error's origin."""

    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        """Return the failure."""
        super().run(tmp, task_vars)
        compat.hide_source(self._task)
        return {"changed": False, "failed": True, "msg": self._task.args["msg"]}
