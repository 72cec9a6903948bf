import pytest

from instances.catalog import generate
from mipagent.mps_writer import write_mps

from .world import World, hand_made, small_skill


@pytest.fixture(autouse=True)
def no_llm_of_the_user(monkeypatch):
    for name in ("MIPAGENT_LLM", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """Folders of lot-sizing models, `dev` and `val`, and `routing` with another family."""
    root = tmp_path_factory.mktemp("models")
    for name, family, seeds in (
        ("dev", "lot-sizing", range(2)),
        ("val", "lot-sizing", range(10, 15)),
        ("routing", "routing", [0]),
    ):
        (root / name).mkdir()
        for seed in seeds:
            write_mps(generate(family, "tiny", seed), root / name / f"{name}-model-{seed}.mps")
    return root


@pytest.fixture
def make_world(models, tmp_path):
    def make(name="store", **skill):
        return World(hand_made(tmp_path / name, small_skill(**skill)), models / "dev", models / "val")

    return make
