"""What the tests read back from MLflow."""

from uarchlab.tracking.store import open_store


def logged_runs(experiment):
    """The last to finish comes first."""
    with open_store() as store:
        found = store.client.get_experiment_by_name(experiment)
        return store.client.search_runs([found.experiment_id], order_by=["attributes.end_time DESC"])


def artifacts(run, folder=None):
    with open_store() as store:
        return {entry.path for entry in store.client.list_artifacts(run.info.run_id, folder)}
