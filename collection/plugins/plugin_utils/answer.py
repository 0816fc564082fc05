"""Turns what a program printed into the plain dict that an action plugin returns on every ansible-core.

Ansible parses only what _execute_module runs, and that uploads the whole program for each task.
"""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

from . import compat

if TYPE_CHECKING:
    from .host import Reply

# Keys with which a result would steer the controller. No module of ours returns one.
_RESERVED = ("_ansible_", "ansible_", "add_host", "add_group")


def read(reply: Reply, program: str) -> dict[str, Any]:
    """Return the task's result. Lines before the JSON object, such as a login script's, are passed over."""
    try:
        answer, _end = json.JSONDecoder().raw_decode(re.sub(r"\A.*?^(?=\{)", "", reply.stdout, flags=re.S | re.M))
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        answer = {
            "failed": True,
            "msg": f"{program} ended with status {reply.status} and gave no result. It may have been killed, or "
            "wrapper_binary may name another program. See module_stdout and module_stderr.",
            "module_stdout": reply.stdout,
            "module_stderr": reply.stderr,
            "rc": reply.status,
        }
    result = {key: value for key, value in answer.items() if not key.startswith(_RESERVED)}
    for key in ("warnings", "deprecations"):
        if not result.get(key):
            result.pop(key, None)
    return dict(compat.untrusted(result))
