"""Part of the deploy_packages role, and not meant for playbooks: makes one call of zarf_stack."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleActionFail

from ..plugin_utils import compat, items, progress, request, summary
from . import zarf

_STACK = "airgap.zarf.zarf_stack"
# As defaults, these are meant for other tasks, since the role says where the packages are.
_SOURCES = ("parameters", "packages", "folder", "bundle", "positions")
NO_STACK = (
    "This host has no stack. Give it one in the inventory, as zarf_packages_to_deploy, zarf_stack_folder, zarf_bundle "
    "or zarf_plan_directory, or as zarf_stack with packages, folder or bundle."
)


class ActionModule(zarf.ActionModule):
    """Adds what a plain task cannot: the older wrappers, and a failure that still counts as a change."""

    module = _STACK

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        """Return a result for each item of the call. A failure is left in `failure`, for a later task to raise."""
        own = self._task
        try:
            result = self._converge(tmp, task_vars or {})
        finally:
            compat.hide_own_source(own)
        summary.shorten(result)
        return result

    def _converge(self, tmp: str | None, task_vars: dict[str, Any]) -> dict[str, Any]:
        given, check_mode = self._task.args, self._task.check_mode
        call = given["call"]
        before = given["before"] if call["first"] > 1 else {"last": 0, "changed": False, "failed": False}
        # A call whose host was unreachable leaves no note.
        if before.get("last") != call["first"] - 1 or (before["failed"] and not check_mode):
            return {"skipped": True, "packages": items.results(call, [], [])}
        try:
            if not given["source"]:
                raise AnsibleActionFail(NO_STACK)
            parameters = items.parameters(given["packages"], given["overrides"], given["settings"], call)
            if before["changed"] and check_mode:  # The module cannot see what an earlier call would supply.
                parameters["enforce_prerequisites"] = False
            answer = self._call(*self._with_defaults(parameters, given["wrappers"]), tmp, task_vars)
        except AnsibleActionFail as error:
            answer = {"failed": True, "msg": error.message}
        stack, changed, failed = answer.pop("zarf", {}), bool(answer.get("changed")), bool(answer.get("failed"))
        if not self._task.no_log:  # A later task gives the rest of a failure.
            told = {"changed": True, "msg": answer["msg"].partition("\n")[0]} if failed else {**answer, "zarf": stack}
            summary.tell(told, zarf.label(task_vars))
            if given.get("show_digest") and call["whole"] and not failed and (changed or check_mode):
                progress.say(zarf.label(task_vars), f"plan digest: {stack.get('planDigest')}")
        return {
            **answer,
            **({"failure": answer["msg"]} if failed else {}),
            "failed": False,  # Ansible does not count a failed task as changed.
            **({"skipped": True} if failed and not changed else {}),  # Or it would print ok.
            "plan_digest": stack.get("planDigest", "") if call["whole"] else "",
            "packages": items.results(call, stack.get("packages", []), answer.get("diff", [])),
            **{key: stack[key] for key in ("clusters", "run") if key in stack},  # For the audit.
            "note": {
                "last": call["last"],
                "changed": changed or before["changed"],
                "failed": failed or before["failed"],
            },
        }

    def _defaults(self, name: str) -> dict[str, Any]:
        defaults = request.evaluated_defaults(self._task, self._templar, name)
        return {key: value for key, value in defaults.items() if key not in _SOURCES}

    def _with_defaults(self, parameters: dict[str, Any], wrappers: list[str]) -> tuple[dict[str, Any], list[str]]:
        """Return the task's arguments, and the wrappers that were meant for the modules which the stack runs."""
        group, own = self._defaults("group/airgap.zarf.zarf"), self._defaults(_STACK)
        check = {**group, **self._defaults("airgap.zarf.zarf_prerequisites")}
        carried = {"prerequisites_wait": check.get("wait"), "engine_namespaces": check.get("engine_namespaces")}
        # The stack hands the defaults of single modules to its items, but for wrapper_binary, binary_dir and shasum.
        wrappers = [*wrappers, group.pop("wrapper_binary", "")]
        shasum = None if "folder" in parameters else group.pop("shasum", None)
        for position, item in enumerate(parameters.get("packages", []), 1):
            if isinstance(item, dict) and position in parameters.get("positions", [position]):
                keys = {"shasum": shasum, **self._defaults(f"airgap.zarf.{items.module_of(item)}"), **item}
                item.update(items.set_only({"shasum": keys["shasum"]}))
                carried["binary_dir"] = carried.get("binary_dir") or keys.get("binary_dir")
                wrappers.append(keys.get("wrapper_binary", ""))
        if "folder" in parameters:
            deploy = self._defaults("airgap.zarf.zarf_package_deploy")
            carried["binary_dir"], wrappers = deploy.get("binary_dir"), [*wrappers, deploy.get("wrapper_binary", "")]
        carried = {key: value for key, value in items.set_only(carried).items() if key not in own}
        if own.get("wrapper_binary") or "wrapper_binary" in parameters:
            wrappers = []
        return {**group, **own, "parameters": {**carried, **parameters}}, list(dict.fromkeys(filter(None, wrappers)))

    def _call(
        self, arguments: dict[str, Any], wrappers: list[str], tmp: str | None, task_vars: dict[str, Any]
    ) -> dict[str, Any]:
        """Run the first wrapper that holds the module, or else the program that the arguments lead to."""
        self._task = self._task.copy(exclude_tasks=True)
        self._task.action = self.module
        for wrapper in wrappers:
            self._task.args = {**arguments, "parameters": {**arguments["parameters"], "wrapper_binary": wrapper}}
            try:
                answer = self._run_program(tmp, task_vars)
            except AnsibleActionFail as error:
                if not error.message.startswith("wrapper_binary:"):
                    raise
            else:
                if not str(answer.get("msg")).startswith("this program does not hold the module"):
                    return answer
        self._task.args = arguments
        tried = " or ".join(wrappers)
        cure = f"zarf_stack is not in {tried}. Set zarf_stack_wrapper to a zarf_stack or zarf_multicall."
        try:
            answer = self._run_program(tmp, task_vars)
        except AnsibleActionFail as error:
            raise AnsibleActionFail(f"{error.message}\n{cure}" if wrappers else error.message) from None
        if wrappers:
            answer["warnings"] = [*answer.get("warnings", []), f"The collection's own program ran, as {cure}"]
        return answer
