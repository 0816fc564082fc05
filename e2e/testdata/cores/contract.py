"""An action that lists where the running ansible-core no longer does what the collection counts on it to do."""

from __future__ import annotations

import ast
import copy
import importlib
import threading
from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.plugins.loader import connection_loader, module_loader
from ansible.release import __version__
from ansible.utils.display import Display

compat: Any = importlib.import_module("ansible_collections.airgap.zarf.plugins.plugin_utils.compat")
host: Any = importlib.import_module("ansible_collections.airgap.zarf.plugins.plugin_utils.host")

# The private names that a check below, or this action's own run, depends on.
_CHECKED = {"_connection", "_ds", "_lock", "_shell", "_supports_async", "_task", "_templar"}


def unchecked_names() -> set[str]:
    """Find the private attributes that the plugins use, do not define, and that nothing holds to the library."""
    used, own = set(), set()
    plugins = Path(compat.__file__).parents[1]
    for path in [*plugins.glob("action/*.py"), *plugins.glob("filter/*.py"), *plugins.glob("plugin_utils/*.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.FunctionDef):
                own.add(node.name)
            elif isinstance(node, ast.Attribute) and node.attr.startswith("_") and not node.attr.endswith("__"):
                used.add(node.attr)
                if isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self":
                    own.add(node.attr)
    return used - own - _CHECKED - set(compat._CALLS)


def a_thread_gets_the_display() -> bool:
    compat.let_threads_display()
    got = []

    def take() -> None:
        with Display()._lock:
            got.append(True)

    thread = threading.Thread(target=take, daemon=True)
    thread.start()
    thread.join(30)
    return bool(got)


class ActionModule(ActionBase):
    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        compat.require_known_core(self)
        checks = {
            "a thread gets the display": a_thread_gets_the_display(),
            "the run has a folder": compat.run_folder().is_dir(),
            "an added module is found": bool(module_loader.find_plugin(compat.add_module("#!/bin/sh\n"))),
            "an action says whether it takes async": self._supports_async is False,
            "text stays text": self._templar.template(compat.untrusted("{{ 6 * 7 }}")) == "{{ 6 * 7 }}",
            "a task's source can be hidden": self._source_can_be_hidden(),
            "the shell remembers its folder": self._shell_remembers_its_folder(),
            "local starts a process for a command": host.Host(self).runs_commands_at_once,
            **self._ssh(),
        }
        broken = [name for name, holds in checks.items() if not holds]
        return {"broken": broken + sorted(unchecked_names()), "version": __version__}

    def _source_can_be_hidden(self) -> bool:
        task = copy.copy(self._task)
        had_one = "contract" in task.get_ds()
        compat.hide_source(task)
        return had_one and task.get_ds() is None

    def _shell_remembers_its_folder(self) -> bool:
        action: Any = self
        folder = action._make_tmp_path()
        remembered = bool(action._connection._shell.tmpdir == folder)
        action._remove_tmp_path(folder)
        return remembered

    def _ssh(self) -> dict[str, bool]:
        """Look at a connection that is never opened."""
        ssh = connection_loader.get("ssh", self._play_context, None)
        ssh.set_options(direct={"ssh_extra_args": "-tt"})
        stand_in: Any = type("Action", (), {"_connection": ssh})
        # On older cores, the script finds the terminal by itself.
        tells_of_terminals = tuple(map(int, __version__.split(".")[:2])) >= (2, 19)
        return {
            "ssh starts a process for a command": host.Host(stand_in).runs_commands_at_once,
            "ssh tells of a terminal": not (tells_of_terminals and host.Host(stand_in).takes_stdin),
        }
