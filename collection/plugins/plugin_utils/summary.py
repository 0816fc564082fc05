"""Says what a task did in a few lines, where Ansible would print its whole result as one."""

from __future__ import annotations

import json
from typing import Any

from ansible.utils.display import Display

from . import progress

_MOST_DETAILS = 10
_WIDTH = 300
_LONGEST_RESULT = 1000
_SCREEN_LINES = 50


def present(result: dict[str, Any], label: str, *, quiet: bool) -> None:
    """Print the result's summary, and tell the callback how to show the result. Its keys stay as they are."""
    if result.get("failed"):  # Ansible prints a failure whole, whatever it is told.
        if Display().verbosity > 0 and len(json.dumps(result)) > _LONGEST_RESULT:
            result["_ansible_verbose_always"] = True
        return
    if not quiet:
        tell(result, label)
    shorten(result)
    if "zarf" in result or Display().verbosity != 1:
        return
    if _fits_on_a_screen(result):  # It is what the task is for.
        result.update(_ansible_verbose_override=False, _ansible_verbose_always=True)
    elif not quiet:
        for line in [*_deployed(result), "The result is too long for -v, and -vv shows it"]:
            progress.say(label, f"  {line}")


def tell(result: dict[str, Any], label: str) -> None:
    """Print the message of a changed task, and from -v on that of any."""
    if (verbosity := Display().verbosity) > 0 or result.get("changed"):
        for line in str(result.get("msg") or "").splitlines() + (_details(result) if verbosity == 1 else []):
            progress.say(label, line if len(line) <= _WIDTH + len(" ...") else line[:_WIDTH] + " ...")


def shorten(result: dict[str, Any]) -> None:
    """Keep the result off the screen at -v, and have it indented from -vv on."""
    if (verbosity := Display().verbosity) > 0:
        result["_ansible_verbose_override" if verbosity == 1 else "_ansible_verbose_always"] = True


def _fits_on_a_screen(result: dict[str, Any]) -> bool:
    lines = json.dumps(result, indent=4).splitlines()
    return len(lines) <= _SCREEN_LINES and max(map(len, lines)) <= _WIDTH


def _deployed(result: dict[str, Any]) -> list[str]:
    """List the packages that zarf_package_info has found, which their histories keep from fitting on a screen."""
    return [
        " ".join(filter(None, [one["package"], one["version"], one["namespaceOverride"]]))
        for one in result.get("packages") or []
        if "namespaceOverride" in one
    ]


def _details(result: dict[str, Any]) -> list[str]:
    """List a stack's changed packages, or what kubectl printed, or else the reasons that the message leaves out."""
    report = result.get("zarf") or {}
    if packages := report.get("packages"):
        return [f"  {line}" for one in packages if one.get("changed") for line in one["msg"].splitlines()]
    lines = str(report.get("output") or "").splitlines() or [
        ": ".join(filter(None, [reason["component"], reason["detail"]]))
        for reason in report.get("reasons") or []
        # The message has a first deploy's reason in other words.
        if reason["reason"] != "new" and reason["detail"] not in result.get("msg", "")
    ]
    if (more := len(lines) - _MOST_DETAILS) > 0:
        lines[_MOST_DETAILS:] = [f"and {more} more, which -vv shows"]
    return [f"  {line}" for line in lines]
