"""A callback plugin that reshapes ansible-core 2.20 before its workers fork, into the core that E2E_DOUBLE names."""

from __future__ import annotations

import os
import sys
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.plugins.callback import CallbackBase
from ansible.vars.clean import remove_internal_keys

_BASE: Any = ActionBase
_PARSE, _COMMAND = _BASE._parse_returned_data, _BASE._low_level_execute_command


class UnifiedTaskResult:
    """What 2.21 parses a module's output into. It is no mapping."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def remove_internal_keys(self) -> None:
        remove_internal_keys(self._data)

    def as_result_dict(self, for_round_trip: bool = False) -> dict[str, Any]:
        return self._data


def _parse(self: Any, res: Any, profile: str) -> Any:
    data = _PARSE(self, res, profile)
    # Ansible's own caller changed with it, and still returns a dict.
    return data if sys._getframe(1).f_code.co_name == "_execute_module" else UnifiedTaskResult(data)


def _command(self: Any, *args: Any, process_result: Any = None, **keywords: Any) -> Any:
    return _COMMAND(self, *args, **keywords)


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "double"

    def v2_playbook_on_start(self, playbook: Any) -> None:
        methods: dict[str, dict[str, Any]] = {
            "2.21": {"_parse_returned_data": _parse, "_low_level_execute_command": _command},
            "new-argument": {"_transfer_data": lambda self, target, data, mode: None},
            "new-result": {"_low_level_execute_command": lambda *args, **keywords: UnifiedTaskResult({})},
        }
        for name, method in methods[os.environ["E2E_DOUBLE"]].items():
            setattr(ActionBase, name, method)
