"""Builds the shell scripts that run on the host, from the parts in shell/ and quoted values."""

from __future__ import annotations

from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from . import catalog, checksum

if TYPE_CHECKING:
    from .request import Request


def compose(arguments_file: str, locate: str, then: str) -> str:
    """Join a script that sets $program to one that uses it. With no file, the arguments are on stdin."""
    return _lines(_assign("arguments", arguments_file), _part("begin"), locate, then)


def preinstalled(wrapper: str, environment: str) -> str:
    """Locate a program that is on the host, with the task's own PATH."""
    return _lines(
        _assign("wrapper", wrapper),
        f"""program=$({environment} /bin/sh -c 'command -v -- "$1"' sh "$wrapper")""",
        '[ -f "$program" ] && [ -x "$program" ] || report no-wrapper "$wrapper"',
    )


def in_place(binary: Path) -> str:
    """Locate the collection's own file, if the module's user can run it."""
    return _lines(f"program={quote(str(binary))}", '[ -x "$program" ] || report absent')


def cached(binaries: dict[str, Path], folder: str, upload: str = "") -> str:
    """Locate the program for the host's platform in its cache, after adding `upload` to that if it is given."""
    cases = [
        f"{'|'.join(catalog.PLATFORMS[platform])}) platform={platform} name={quote(path.name)} "
        f"sum={checksum.sha256(path)} size={path.stat().st_size} ;;"
        for platform, path in binaries.items()
    ]
    return _lines(
        "system=$(uname -s)-$(uname -m)",
        "case $system in",
        *cases,
        '*) report unsupported "$system" ;;',
        "esac",
        _assign("base", folder),
        _assign("upload", upload),
        _part("cache"),
        _part("install" if upload else "lookup"),
    )


def run(request: Request, token: str) -> str:
    """Run the program. With a token, it keeps a status file, which the script reports at the end."""
    return _lines(
        f'launch() {{ {request.environment} "$program"; }}',
        _lines(_status(request, token), _part("status")) if token else "status=",
        _part("run"),
    )


def watch(request: Request, token: str, step: int) -> str:
    """Wait until the run with this token has reached a step, and report its status."""
    return _lines(_status(request, token), f"step={step}", _part("watch"))


def hold() -> str:
    """Keep the arguments for a launcher, and report where they and the program are."""
    return _part("hold")


def launcher(held: str) -> str:
    """Run the program on what `hold` reported. Ansible's async wrapper supplies the task's environment."""
    return _lines("#!/bin/sh", "# WANT_JSON", *_held(held), _part("launch"), "")


def discard(held: str) -> str:
    """Remove what `hold` kept, when no launcher will take it up."""
    return _lines(*_held(held), 'rm -rf -- "$folder"')


def _held(report: str) -> list[str]:
    return list(map(_assign, ("folder", "program", "mark"), [*report.split("\t"), ""]))


def _status(request: Request, token: str) -> str:
    chosen = request.status_file()
    return _lines(
        f'status_folder="${{TMPDIR:-/tmp}}/zarf-ansible-status-{token}"',
        _assign("status", chosen) if chosen else 'status="$status_folder/status.json"',
    )


def _assign(name: str, value: str) -> str:
    return f"{name}={_path(value) if value else ''}"


def _path(path: str) -> str:
    """Quote a path, but for a leading ~, which means the home of the module's user."""
    return f'"$HOME"{quote(path[1:])}' if path == "~" or path.startswith("~/") else quote(path)


def _part(name: str) -> str:
    """Read a part without its comments and indentation, as sudo logs every command whole."""
    text = (Path(__file__).parent / "shell" / f"{name}.sh").read_text(encoding="utf-8")
    stripped = (line.strip() for line in text.splitlines())
    return _lines(*(line for line in stripped if line and not line.startswith("#")))


def _lines(*lines: str) -> str:
    return "\n".join(lines)
