"""Says what a task did in a few lines, where Ansible would print its whole result as one."""

from __future__ import annotations

import json
from typing import Any

from ansible.utils.display import Display

from . import progress

_MOST_REASONS = 10
_WIDTH = 300
_LONGEST_RESULT = 1000


def present(result: dict[str, Any], label: str, *, quiet: bool) -> None:
    """Print the result's summary, and tell the callback how to show the result. Its keys stay as they are."""
    if result.get("failed"):  # Ansible prints a failure whole, whatever it is told.
        if Display().verbosity > 0 and len(json.dumps(result)) > _LONGEST_RESULT:
            result["_ansible_verbose_always"] = True
        return
    if not quiet:
        tell(result, label)
    shorten(result)


def tell(result: dict[str, Any], label: str) -> None:
    """Print the message of a changed task, and from -v on that of any."""
    if (verbosity := Display().verbosity) > 0 or result.get("changed"):
        for line in str(result.get("msg") or "").splitlines() + (_reasons(result) if verbosity == 1 else []):
            progress.say(label, line if len(line) <= _WIDTH + len(" ...") else line[:_WIDTH] + " ...")


def shorten(result: dict[str, Any]) -> None:
    """Keep the result off the screen at -v, and have it indented from -vv on."""
    if (verbosity := Display().verbosity) > 0:
        result["_ansible_verbose_override" if verbosity == 1 else "_ansible_verbose_always"] = True


def _reasons(result: dict[str, Any]) -> list[str]:
    """List a stack's packages that have something to say, or else the reasons that the message leaves out."""
    report = result.get("zarf") or {}
    if packages := report.get("packages"):
        return [f"  {line}" for one in packages if one.get("changed") for line in one["msg"].splitlines()]
    lines = [
        "  " + ": ".join(filter(None, [reason["component"], reason["detail"]]))
        for reason in report.get("reasons") or []
        if reason["detail"] not in result.get("msg", "")
    ]
    more = len(lines) - _MOST_REASONS
    return lines[:_MOST_REASONS] + ([f"  and {more} more, which -vv shows"] if more > 0 else [])
