import shutil
from pathlib import Path

from product.processes import server

import uarchlab


def test_tracking_against_a_server(dataset_folder, empty_store, monkeypatch, tmp_path):
    shutil.copytree(empty_store, "server")
    Path("client").mkdir()
    monkeypatch.chdir("client")
    with server("uarchlab", "ui", health="health", cwd=tmp_path / "server") as address:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
        trained = uarchlab.train(dataset_folder, "model", "cbc", settings={"trees": 5}, register="tiny")
        for suffix in ("@production", "/Production"):
            loaded = uarchlab.load_model(f"models:/localizer-tiny{suffix}")
            assert loaded.locate(dataset_folder) == trained.model.locate(dataset_folder)
        uarchlab.train(dataset_folder, "model", "prior", register="tiny")
        for change, method in [(lambda: uarchlab.promote(force=True), "prior"), (uarchlab.rollback, "cbc")]:
            assert change().method == uarchlab.load_model("models:/localizer-tiny@production").card.method == method
        assert [version.stage for version in uarchlab.list_models()] == ["Production", "Staging"]
    assert not Path("mlruns").exists()
    assert list((tmp_path / "server/mlruns/artifacts").rglob("top_k.png"))
