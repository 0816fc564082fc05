"""A local connection that fails a command beside another, as one that sends all through one shell would garble it."""

from __future__ import annotations

import os
import threading
from pathlib import Path
from typing import Any

from ansible.plugins.connection import local

DOCUMENTATION = local.DOCUMENTATION.replace("name: local", "name: one_shell")

_IN_USE = threading.Lock()


class Connection(local.Connection):
    def exec_command(self, *args: Any, **keywords: Any) -> Any:
        if not _IN_USE.acquire(blocking=False):
            Path(os.environ["E2E_GARBLED"]).touch()
            return 1, b"", b""
        try:
            return super().exec_command(*args, **keywords)
        finally:
            _IN_USE.release()
