"""A factory that needs its secrets, and lets them out in every way that it can."""

import os
import subprocess

from torch import nn


def net(auth_token, url, hub="", fails=False):
    given = auth_token, url, os.environ["PGPASSWORD"]
    assert given == ("made-up-one", "https://me:made-up-two@127.0.0.1/w.pt", "made-up-three")
    print("logging in with", *given, hub)
    os.write(2, f"from a library: {given}\n".encode())
    subprocess.run(["sh", "-c", "echo from a child: $PGPASSWORD"], check=True)
    if fails:
        raise RuntimeError(f"{auth_token} was refused, and so was made-up-two")
    return nn.Linear(8, 2)
