from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csc_array

from instances.catalog import FAMILIES, generate
from mipagent.improve.family import one_family, profile, scope_of
from mipagent.improve.likeness import fingerprint, same_model
from mipagent.planner.facts import measure, parse_condition
from mipagent.problem.reformulate import reformulate


def permuted(model):
    rng = np.random.default_rng(0)
    columns, rows = rng.permutation(model.num_columns), rng.permutation(model.num_rows)
    matrix = csc_array((model.values, model.rows, model.starts), (model.num_rows, model.num_columns))[rows][:, columns]
    by_column = {name: getattr(model, name)[columns] for name in ("cost", "lower", "upper", "integer")}
    by_row = {name: getattr(model, name)[rows] for name in ("row_lower", "row_upper")}
    names = {"column_names": [f"x{j}" for j in columns], "row_names": [f"r{i}" for i in rows]}
    return replace(model, starts=matrix.indptr, rows=matrix.indices, values=matrix.data, **by_column, **by_row, **names)


def bumped(model, name):
    values = getattr(model, name).copy()
    values[np.argmax(np.where(np.isfinite(values), values, 0))] += 1
    return replace(model, **{name: values})


def without_last_row(model):
    matrix = csc_array((model.values, model.rows, model.starts))[:-1]
    sides = {"row_lower": model.row_lower[:-1], "row_upper": model.row_upper[:-1]}
    return replace(model, starts=matrix.indptr, rows=matrix.indices, values=matrix.data, **sides)


DISGUISES = {
    "nothing else": lambda model: model,
    "one cost": lambda model: bumped(model, "cost"),
    "one side": lambda model: bumped(model, "row_upper"),
    "one coefficient": lambda model: bumped(model, "values"),
    "one row less": without_last_row,
    "scaled costs": lambda model: replace(model, cost=model.cost * 7),
    "maximised": lambda model: replace(model, cost=-model.cost, maximize=True),
    "blurred costs": lambda m: replace(m, cost=m.cost * np.random.default_rng(0).uniform(0.999, 1.001, m.num_columns)),
}


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_renamed_permuted_and_barely_changed_model_is_recognised(family, disguise):
    model = generate(family, "small", 0)
    assert same_model(fingerprint(model), fingerprint(permuted(DISGUISES[disguise](model))))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("size", ["tiny", "small", "medium"])
def test_other_models_of_a_family_are_different(family, size):
    prints = [fingerprint(generate(family, size, seed)) for seed in range(8)]
    assert not any(same_model(one, other) for one, other in combinations(prints, 2))


def test_another_day_with_the_same_matrix_and_costs_is_a_different_model():
    today, tomorrow = (generate("lot-sizing", "small", seed) for seed in (0, 1))
    tomorrow = replace(today, row_lower=tomorrow.row_lower, row_upper=tomorrow.row_upper)
    assert not same_model(fingerprint(today), fingerprint(tomorrow))


def test_identity_survives_permuting_only():
    model = generate("routing", "small", 0)
    identities = [fingerprint(each).identity for each in (model, permuted(model), bumped(model, "cost"))]
    assert identities[0] == identities[1] != identities[2]


def test_a_scope_holds_for_its_family_alone():
    members = {family: [generate(family, "medium", seed) for seed in range(3)] for family in FAMILIES}
    facts = {family: [measure(reformulate(model).problem) for model in each] for family, each in members.items()}
    for family, own in members.items():
        holds = parse_condition(scope_of(facts[family][:2]))
        assert [other for other in FAMILIES if holds(facts[other][2])] == [family]
        alike = [other for other in FAMILIES if one_family([profile(model) for model in (*own[:2], members[other][2])])]
        assert alike == [family]
