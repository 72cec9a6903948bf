import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from instances.catalog import generate
from mipagent.structure.analysis import analyse
from mipagent.structure.arrays import components
from mipagent.structure.types import Blocks


def finds(structure, truth, columns=slice(None), ordered=None):
    """Whether some grouping splits the columns exactly as `truth` does."""
    return any(
        len(set(zip(each.labels[columns], truth, strict=True)))
        == len(set(truth))
        == len(set(each.labels[columns]) - {-1})
        and ordered in (None, each.ordered)
        for each in structure.groupings
    )


def test_both_indices_of_a_flattened_array_are_recovered(rename):
    model = rename(generate("facility-location", "medium", 0), lambda number, *_: f"C{number}")
    structure = analyse(model)
    site, customer = np.divmod(np.arange(30 * 150), 150)
    assert finds(structure, site, slice(30, None))
    assert finds(structure, customer, slice(30, None))
    assert structure.blocks == Blocks(count=30, largest=151, linking_rows=150)


def test_time_is_recovered_from_anonymous_names(rename):
    model = rename(generate("lot-sizing", "medium", 0), lambda number, *_: f"C{number}")
    assert finds(analyse(model), np.arange(30 * 24) % 24, model.integer, ordered=True)


def test_grid_gives_ordered_lines_and_tiles(make_model):
    near = np.abs(np.subtract.outer(np.arange(24), np.arange(24))) <= 2
    structure = analyse(make_model(np.kron(near, near)))
    down, across = np.divmod(np.arange(24 * 24), 24)
    assert finds(structure, down, ordered=True)
    assert finds(structure, across, ordered=True)
    assert finds(structure, down // 3 * 8 + across // 3)


def test_shuffled_communities_are_found(make_model):
    rng = np.random.default_rng(0)
    community = rng.permutation(200) % 10
    chance = np.where(community[:, None] == community, 0.5, 0.002)
    edges = np.argwhere(np.triu(rng.random(chance.shape) < chance, 1))
    best = analyse(make_model(np.eye(200)[edges].sum(axis=1))).groupings[0]
    assert best.name == "communities"
    purest = sum(np.bincount(community[best.labels == label]).max() for label in range(len(best.keys)))
    assert purest >= 170


def test_dense_random_matrix_has_no_groupings(make_model):
    assert analyse(make_model(np.random.default_rng(0).random((400, 120)) < 0.3)).groupings == ()


@pytest.mark.parametrize("shape", [(0, 0), (0, 5), (3, 0), (1, 1), (4, 9)])
def test_model_without_nonzeros_has_no_groupings(make_model, shape):
    structure = analyse(make_model(np.zeros(shape)))
    assert structure.groupings == ()
    assert sum(structure.row_classes.values()) == shape[0]


def test_groupings_of_arbitrary_models_are_well_formed(make_model):
    rng = np.random.default_rng(0)
    groupings = []
    for _ in range(40):
        size = rng.integers(1, 60)
        names = ["".join(rng.choice(list("xx12_[,]"), rng.integers(1, 7))) for _ in range(size)]
        matrix = rng.random((rng.integers(1, 40), size)) < rng.uniform(0, 0.2)
        model = make_model(matrix, names, "".join(rng.choice(list("bic"), size)), lower=1)
        groupings += [(size, grouping) for grouping in analyse(model).groupings]
    assert groupings
    for size, grouping in groupings:
        assert len(grouping.labels) == size
        assert set(grouping.labels) - {-1} == set(range(len(grouping.keys)))


def test_components_agree_with_scipy():
    first, second = np.random.default_rng(0).integers(500, size=(2, 400))
    _, expected = connected_components(coo_array((np.ones(400), (first, second)), shape=(500, 500)))
    assert np.array_equal(np.unique(components(500, first, second), return_inverse=True)[1], expected)


def test_analysis_imports_no_heavy_library():
    script = "import sys, mipagent.structure.analysis; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy", "networkx", "numba"} & set(modules)
