"""Part of the roles, and not meant for playbooks: tells whether two hosts would ask the modules for the same."""

from __future__ import annotations

import hashlib
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase

from ..plugin_utils import request


class ActionModule(ActionBase):
    """Hashes its arguments with the task's environment and module defaults, which no template can see in full."""

    _requires_connection = False

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        """Return the fingerprint."""
        super().run(tmp, task_vars)
        ours = {name: value for name, value in request.module_defaults(self._task).items() if "airgap.zarf." in name}
        try:
            defaults = self._templar.template(ours)
        except AnsibleError:  # They need another task's variables, so this host's may be unlike any other's.
            defaults = (task_vars or {}).get("inventory_hostname")
        environment = self._compute_environment_string()  # type: ignore[no-untyped-call]
        work = {"arguments": self._task.args, "defaults": defaults, "environment": environment}
        return {"changed": False, "fingerprint": hashlib.sha256(request.encode(work)).hexdigest()}
