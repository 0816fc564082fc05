"""What the installed collection holds: its modules, and their programs for each platform."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path

from ansible.errors import AnsibleActionFail

# The version of the contract with the programs. A program that speaks another one refuses the task.
PROTOCOL = 1

ROOT = Path(__file__).parent.parent.parent

# Each folder under bin/, with the system and machine that uname gives on the hosts that it serves.
PLATFORMS = {
    "linux-amd64": ("Linux-x86_64", "Linux-amd64"),
    "linux-arm64": ("Linux-aarch64", "Linux-arm64"),
    "darwin-amd64": ("Darwin-x86_64",),
    "darwin-arm64": ("Darwin-arm64",),
}

_MULTICALL = "zarf_multicall"
_EXECUTABLE_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe")


@dataclass(frozen=True)
class Module:
    """One module, as meta/modules describes it."""

    name: str
    program: str
    read_only: bool
    options: frozenset[str]

    def binaries(self) -> dict[str, Path]:
        """Return the module's program for each platform that has one. A program of its own wins over the multicall."""
        found = {}
        for platform in PLATFORMS:
            for name in (self.program, self.name, _MULTICALL):
                path = ROOT / "bin" / platform / name
                if _is_program(path):
                    found[platform] = path.resolve()
                    break
        return found

    def controller_binary(self) -> Path:
        """Return the module's program for the machine that runs Ansible."""
        system = os.uname()
        uname = f"{system.sysname}-{system.machine}"
        for platform, path in self.binaries().items():
            if uname in PLATFORMS[platform]:
                return path
        raise self.no_binary(uname)

    def no_binary(self, uname: str = "") -> AnsibleActionFail:
        """Explain that the collection has no program for a host, given its system and machine if they are known."""
        wanted = next((platform for platform, names in PLATFORMS.items() if uname in names), "")
        if uname and not wanted:
            return AnsibleActionFail(
                f"The host is {uname}, and {self.program} is built only for {', '.join(PLATFORMS)}. "
                "Use delegate_to to run the task on another host."
            )
        held = ", ".join(self.binaries())
        return AnsibleActionFail(
            f"The collection at {ROOT} holds no {self.program} program"
            + (f" for {wanted}, only for {held}" if held else "")
            + ". Add it with: ansible-playbook airgap.zarf.install_binaries -e zarf_release_dir=FOLDER"
            + " (or -e zarf_git_url=URL, to build it). Or set wrapper_binary to a copy that is on the host."
        )


def module(name: str) -> Module:
    """Look up a module by its short or full name."""
    short = name.rpartition(".")[2]
    path = ROOT / "meta" / "modules" / f"{short}.json"
    if not path.is_file():
        message = f"{name} is not a module. List the modules with: ansible-doc --list airgap.zarf"
        raise AnsibleActionFail(message)
    entry = json.loads(path.read_text(encoding="utf-8"))
    return Module(short, entry["program"], entry["read_only"], frozenset(entry["options"]))


def all_options() -> frozenset[str]:
    """Return the names of the parameters that at least one module takes."""
    paths = (ROOT / "meta" / "modules").glob("*.json")
    return frozenset(option for path in paths for option in module(path.stem).options)


def _is_program(path: Path) -> bool:
    # Unzipping can turn a symbolic link into a small text file.
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in _EXECUTABLE_MAGIC
