"""Writes each task's result and the recap to the file named by E2E_RECORD, one JSON object a line."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    """Runs beside the default callback, whose output stays as an operator would see it."""

    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "record"

    def v2_runner_on_ok(self, result: Any) -> None:
        """Record an ok or changed task."""
        _task(result, "changed" if result.is_changed() else "ok")

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        """Record a failed task, ignored or not."""
        _task(result, "failed")

    def v2_runner_on_skipped(self, result: Any) -> None:
        """Record a skipped task."""
        _task(result, "skipped")

    def v2_runner_on_unreachable(self, result: Any) -> None:
        """Record a task whose host did not answer."""
        _task(result, "unreachable")

    def v2_playbook_on_stats(self, stats: Any) -> None:
        """Record each host's line of the recap."""
        for host in stats.processed:
            _write({"recap": stats.summarize(host)})


def _task(outcome: Any, status: str) -> None:
    # ansible-core 2.19 made these attributes public.
    prefix = "" if hasattr(outcome, "result") else "_"
    task, host, result = (getattr(outcome, prefix + name) for name in ("task", "host", "result"))
    _write({"task": {"name": task.name or task.action, "host": host.get_name(), "status": status, "result": result}})


def _write(entry: dict[str, Any]) -> None:
    with Path(os.environ["E2E_RECORD"]).open("a", encoding="utf-8") as record:
        record.write(json.dumps(entry, default=str) + "\n")
