"""Checksums of the programs, computed once in a run of Ansible however many tasks and hosts ask."""

from __future__ import annotations

import fcntl
import hashlib
from pathlib import Path

from .compat import run_folder

_CHUNK = 1 << 20


def sha256(path: Path) -> str:
    """Return the file's SHA-256. The memo is keyed by the file's identity, so a replaced file is read again."""
    stat = path.stat()
    identity = f"{stat.st_dev}-{stat.st_ino}-{stat.st_size}-{stat.st_mtime_ns}-{stat.st_ctime_ns}"
    with (run_folder() / f"zarf-sha256-{identity}").open("a+", encoding="ascii") as memo:
        fcntl.flock(memo, fcntl.LOCK_EX)
        memo.seek(0)
        if known := memo.read():
            return known
        digest = hashlib.sha256()
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                digest.update(chunk)
        memo.write(digest.hexdigest())
        return digest.hexdigest()
