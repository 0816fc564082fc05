"""The action plugin behind every module: it gets the module's program to the host, and runs it there."""

from __future__ import annotations

from typing import Any

from ansible.plugins.action import ActionBase

from ..plugin_utils import answer, compat, script, summary
from ..plugin_utils.delivery import Delivery
from ..plugin_utils.host import Host
from ..plugin_utils.progress import Progress
from ..plugin_utils.request import Request


def label(task_vars: dict[str, Any]) -> str:
    """Return what starts each line that a task prints."""
    return str(task_vars.get("inventory_hostname", "zarf"))


class ActionModule(ActionBase):
    """Runs a module's program. Parameters, masking and results are the program's business."""

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        """Run the task, and return the program's answer."""
        task_vars = task_vars or {}
        try:
            result = self._run_program(tmp, task_vars)
        finally:
            compat.hide_own_source(self._task)
        if not self._task.async_val:
            summary.present(result, label(task_vars), quiet=bool(self._task.no_log))
        return result

    def _run_program(self, tmp: str | None, task_vars: dict[str, Any]) -> dict[str, Any]:
        self._supports_async = True  # Older cores reset a class attribute in their constructor.
        super().run(tmp, task_vars)
        compat.require_known_core(self)
        request = Request(self, task_vars)
        host = Host(self)
        try:
            if self._task.async_val:
                return self._start_in_background(host, request, task_vars)
            progress = Progress(host, request, label(task_vars))
            reply = Delivery(host, request, progress.watching).run(script.run(request, progress.token))
            progress.finish(reply)
            return answer.read(reply, request.module.program)
        finally:
            host.clean_up()

    def _start_in_background(self, host: Host, request: Request, task_vars: dict[str, Any]) -> dict[str, Any]:
        """Leave the arguments with the module's user, and give Ansible's async wrapper a script that takes them up."""
        held = Delivery(host, request).run(script.hold()).detail
        host.clean_up()
        result: dict[str, Any] = {}
        try:
            launcher = compat.add_module(script.launcher(held))
            started = self._execute_module(launcher, module_args={}, task_vars=task_vars, wrap_async=True)
            result = compat.mapping(started, "_execute_module")
        finally:
            if "ansible_job_id" not in result:
                host.shell(script.discard(held))
        return result
