"""The MLflow UI, on the right database."""

import os
import socket
import sys
from typing import NoReturn

from uarchlab.support.errors import InputError
from uarchlab.tracking.store import open_store

_LOOPBACK = "127.0.0.1"


def serve_ui(port: int = 5000) -> NoReturn:
    """Turn this process into the UI's server, on loopback only."""
    if os.environ.get("MLFLOW_TRACKING_URI", "").startswith(("http:", "https:")):
        raise InputError("MLFLOW_TRACKING_URI names a server, which has its own UI: open that address in a browser")
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except OSError as error:
        raise InputError(f"port {port} cannot be used ({error.strerror}); choose another with --port") from error
    with open_store() as store:
        command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", store.uri]
        command += ["--host", _LOOPBACK, "--port", str(port), "--workers", "1", "--uvicorn-opts", "--log-level warning"]
        if store.local:
            command += ["--artifacts-destination", str(store.local.artifacts)]
    print(f"The MLflow UI is starting at http://{_LOOPBACK}:{port}", file=sys.stderr, flush=True)
    os.execve(sys.executable, command, os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"})
