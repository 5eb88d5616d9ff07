"""The MLflow UI, on the right database."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

from uarchlab.support.errors import InputError
from uarchlab.tracking.local_store import named_store
from uarchlab.tracking.registry import list_models
from uarchlab.tracking.store import OpenStore, open_store

_LOOPBACK = "127.0.0.1"
_TRAINING = "workflowType=machine_learning"  # or the UI shows its pages for generative AI, and hides the registry
_VIEW = "results"
_POLL_SECONDS = 1  # less than a person needs between two promotions


def serve_ui(port: int = 5000) -> None:
    """Serve the UI on loopback until interrupted. Meanwhile, stages and aliases follow each change made in it."""
    if (named_store() or "").startswith(("http:", "https:")):
        raise InputError(f"{named_store()} is a server, which has its own UI: open that address in a browser")
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except OSError as error:
        raise InputError(f"port {port} cannot be used ({error.strerror}); choose another with --port") from error
    with open_store() as store:
        command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", store.uri]
        command += ["--registry-store-uri", store.registry_uri, "--host", _LOOPBACK, "--port", str(port)]
        command += ["--workers", "1", "--uvicorn-opts", "--log-level warning"]
        if store.local:
            command += ["--artifacts-destination", str(store.local.artifacts)]
            command += ["--default-artifact-root", store.local.artifacts.as_uri()]  # readable without the server
        pages = _result_pages(store) | {"model registry": f"models?{_TRAINING}"}
    links = [f"{title}: http://{_LOOPBACK}:{port}/#/{page}" for title, page in pages.items()]
    print("The MLflow UI is starting; Ctrl-C stops it.", *links, sep="\n", file=sys.stderr, flush=True)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with subprocess.Popen(command, env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}) as server:
        try:
            while server.poll() is None:
                time.sleep(_POLL_SECONDS)
                with suppress(InputError):  # such as for a model that was deleted halfway through
                    list_models()
        finally:
            server.terminate()
    raise InputError(f"the MLflow server stopped, with status {server.returncode}")


def _result_pages(store: OpenStore) -> dict[str, str]:
    """Each experiment's table of runs, in a saved view whose columns are the headline metrics."""
    pages = {}
    for experiment in store.client.search_experiments(order_by=["name"]):
        number, tag = experiment.experiment_id, f"mlflow.sharedViewState.{_VIEW}"
        if runs := store.client.search_runs([number], max_results=100):
            # Runs that release 0.1 logged have no numbered metrics.
            keys = {key for run in runs for key in run.data.metrics if key[0].isdigit()} or ["validation_score"]
            columns = [f"metrics.`{key}`" for key in sorted(keys)]
            order = next((column for column in columns if "top1" in column), "attributes.start_time")
            view = json.dumps({"selectedColumns": columns, "orderByKey": order, "orderByAsc": False})
            if experiment.tags.get(tag) != view:
                store.client.set_experiment_tag(number, tag, view)
            pages[experiment.name] = f"experiments/{number}/runs?{_TRAINING}&viewStateShareKey={_VIEW}"
    return pages
