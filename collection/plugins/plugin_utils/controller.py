"""Runs a read-only module on the controller, for plugins that have no connection, such as filters."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError

from . import catalog, checksum, request
from .compat import run_folder


def run_module(name: str, parameters: dict[str, Any]) -> dict[str, Any]:
    """Return the module's result. A failure is raised as AnsibleError, with the module's message."""
    binary = catalog.module(name).controller_binary()
    payload = request.encode({**parameters, "_ansible_module_name": name})
    try:
        done = subprocess.run([_runnable(binary)], input=payload, capture_output=True, check=True)
        result: dict[str, Any] = json.loads(done.stdout)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        message = f"Cannot run {binary} on the controller: {error}"
        raise AnsibleError(message) from error
    if result["failed"]:
        raise AnsibleError(result["msg"])
    return result


def _runnable(binary: Path) -> Path:
    """Return the program, or for one that lost its execute bit, a copy that lasts for this run."""
    if os.access(binary, os.X_OK):
        return binary
    copy = run_folder() / f"{binary.name}-{checksum.sha256(binary)}"
    if not copy.exists():
        with tempfile.TemporaryDirectory(dir=run_folder()) as folder:
            part = Path(shutil.copy(binary, folder))
            part.chmod(0o700)
            part.replace(copy)
    return copy
