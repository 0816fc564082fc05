#!/usr/bin/python3
"""An exec plugin that keeps its refresh token in the file that it is given, and notes where it ran."""

import fcntl
import json
import os
import ssl
import sys
import time
import urllib.request
from pathlib import Path

issuer, authority, cache = sys.argv[1:]
with Path(cache).open("r+", encoding="utf-8") as file:
    fcntl.flock(file, fcntl.LOCK_EX)
    request = f"refresh_token={file.read()}".encode()
    with urllib.request.urlopen(
        f"{issuer}/token", request, context=ssl.create_default_context(cadata=authority)
    ) as response:
        answer = json.load(response)
    file.seek(0)
    file.write(answer["refresh_token"])
with Path(os.environ["LOG"]).open("a", encoding="utf-8") as log:
    print([os.environ.get(name, "") for name in ("HOME", "KUBECONFIG", "TMPDIR")], file=log)
status = {
    "token": answer["id_token"],
    "expirationTimestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 2)),
}
json.dump({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status}, sys.stdout)
