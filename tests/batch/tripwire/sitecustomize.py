"""Keeps Ray on this machine during a test. Every Python process loads it from PYTHONPATH.

Before it happens, it stops and notes a start of the dashboard's process, which would ask the cloud
providers' metadata addresses where it runs, and any look-up of, or connection to, another host.
"""

import os
import socket
import sys
from pathlib import Path

OWN_HOSTS = {None, "", "localhost", "127.0.0.1", "::1", "0.0.0.0", "::", socket.gethostname()}


def trip(event, arguments):
    match event, arguments:
        case "subprocess.Popen", (_, command, *_):
            attempt = next((word for word in map(str, command) if "dashboard.py" in word), None)
        case ("socket.getaddrinfo" | "socket.gethostbyname", (host, *_)) | (
            "socket.connect" | "socket.sendto",
            (_, (host, *_)),
        ):
            attempt = None if host in OWN_HOSTS else host
        # A proxy on this machine would pass it on.
        case "http.client.connect", _:
            attempt = "an HTTP request"
        case _:
            return
    if attempt:
        with Path(os.environ["TRIPWIRE_LOG"]).open("a") as log:
            print(attempt, file=log)
        raise PermissionError(f"{attempt} is stopped in tests")


sys.addaudithook(trip)
