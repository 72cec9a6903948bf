import pytest

from mipagent.api.handover import Handover
from mipverify import read_model


@pytest.fixture(autouse=True)
def own_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def handed_over(tmp_path):
    """The model as the run would read it."""
    return lambda model: read_model(Handover(model, tmp_path).path)
