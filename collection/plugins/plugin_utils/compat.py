"""What differs between the versions of ansible-core, most of it at 2.19."""

from __future__ import annotations

import dataclasses
import inspect
import tempfile
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.utils import unsafe_proxy
from ansible.utils.display import Display
from ansible.vars.clean import remove_internal_keys


def run_folder() -> Path:
    """Return the controller's private folder for this run, which all forks share and Ansible removes."""
    return Path(vars(constants)["DEFAULT_LOCAL_TMP"])


def parse_result(action: Any, output: dict[str, Any]) -> dict[str, Any]:
    """Read a module's output as Ansible does, so that no text in it is ever taken for a template."""
    has_profiles = "profile" in inspect.signature(action._parse_returned_data).parameters
    result: dict[str, Any] = action._parse_returned_data(*((output, "legacy") if has_profiles else (output,)))
    remove_internal_keys(result)
    return result if has_profiles else dict(unsafe_proxy.wrap_var(result))


def as_script(built: tuple[Any, ...], text: str) -> tuple[Any, ...]:
    """Change what ActionBase._configure_module returned, so that Ansible uploads and runs a script as it is."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=run_folder(), suffix=".sh", delete=False) as file:
        file.write(text)
    bits: Any = built[0]
    if isinstance(bits, str):
        return "binary", None, b"", file.name
    return dataclasses.replace(bits, module_style="binary", shebang=None), file.name


def let_threads_display() -> None:
    """Release the lock on stdout and stderr that a worker inherits from its fork, and would hold for life.

    Under ansible-runner, Display writes to them from the calling thread, which would wait for that lock forever.
    """
    lock: Any = Display()._lock
    while lock._is_owned():
        lock.release()
