"""What the plugins need of ansible-core beyond its public interface, and what differs between its versions.

Ansible has no public way to do these. The tests hold each to the oldest and the newest core that is supported.
"""

from __future__ import annotations

import inspect
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.errors import AnsibleActionFail
from ansible.plugins.loader import module_loader
from ansible.release import __version__
from ansible.utils.display import Display

# Every protected method of ActionBase that a task calls: how many arguments it gets by position, and which by name.
_CALLS: dict[str, tuple[int, list[str]]] = {
    "_compute_environment_string": (1, []),
    "_execute_module": (1, ["module_args", "task_vars", "wrap_async"]),
    "_fixup_perms2": (1, ["execute"]),
    "_is_become_unprivileged": (0, []),
    "_is_pipelining_enabled": (1, []),
    "_low_level_execute_command": (1, ["in_data"]),
    "_make_tmp_path": (0, []),
    "_remote_chmod": (2, []),
    "_remove_tmp_path": (1, []),
    "_transfer_data": (2, []),
    "_update_module_args": (3, []),
}


def require_known_core(action: Any) -> None:
    """Fail before anything runs, and not halfway through a deploy, if this core has changed what we call."""
    for name, (positional, keywords) in _CALLS.items():
        try:
            inspect.signature(getattr(action, name)).bind(*range(positional), **dict.fromkeys(keywords))
        except (AttributeError, TypeError) as error:
            raise _unknown_core(f"ActionBase.{name} has changed ({error})") from None


def mapping(value: object, method: str, *keys: str) -> dict[str, Any]:
    """Return what a method of ActionBase returned, which must be a mapping with these keys."""
    if not isinstance(value, Mapping) or not all(key in value for key in keys):
        raise _unknown_core(f"ActionBase.{method} returned a {type(value).__name__} of an unknown shape")
    return dict(value)


def _unknown_core(cause: str) -> AnsibleActionFail:
    return AnsibleActionFail(
        f"This release of airgap.zarf cannot run on ansible-core {__version__}: {cause}. "
        "Install a newer release of the collection, or an ansible-core from 2.14 to 2.20."
    )


def untrusted(value: Any) -> Any:
    """Keep the text in a value from being taken for a template. From 2.19 on, no text is unless it is marked."""
    if tuple(map(int, __version__.split(".")[:2])) >= (2, 19):
        return value
    from ansible.utils.unsafe_proxy import wrap_var  # Later cores are to drop it.

    return wrap_var(value)


def hide_own_source(task: Any) -> None:
    """Hide the source of a task that is this collection's. A user's own task stays quoted."""
    path = Path(str(task.get_path() or "").rpartition(":")[0])
    if path.resolve().is_relative_to(Path(__file__).resolve().parents[2]):
        hide_source(task)


def hide_source(task: Any) -> None:
    """Keep cores from 2.19 on from quoting a task in its error. Only this worker's copy of the task changes."""
    task._ds = None


def run_folder() -> Path:
    """Return the controller's private folder for this run, which all forks share and Ansible removes."""
    return Path(vars(constants)["DEFAULT_LOCAL_TMP"])


def add_module(script: str) -> str:
    """Make a script known to this worker as a module, as one in a library folder is, and return its name."""
    folder = Path(tempfile.mkdtemp(prefix="zarf_launcher_", dir=run_folder()))
    (folder / f"{folder.name}.sh").write_text(script, encoding="utf-8")
    module_loader.add_directory(str(folder))
    return f"ansible.legacy.{folder.name}"


def let_threads_display() -> None:
    """Release the lock on stdout and stderr that a worker inherits from its fork, and would hold for life.

    Under ansible-runner, Display writes to them from the calling thread, which would wait for that lock forever.
    """
    with suppress(AttributeError, RuntimeError):  # This core has no such lock, or the worker no longer holds it.
        while True:
            Display()._lock.release()
