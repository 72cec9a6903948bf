import pytest

from mipagent.bench.score import Score, combine, gap, reference_value, score
from mipagent.bench.trajectory import Bound, Evidence, Incumbent, Trajectory


def found(objective: float, evidence: Evidence = "verified", maximize: bool = False) -> Trajectory:
    return Trajectory(maximize, 10, (Incumbent(1, objective, evidence),))


@pytest.mark.parametrize(
    ("value", "reference", "expected"), [(200, 100, 0.5), (-50, -100, 0.5), (0.5, 0, 0.5), (0.1, -0.1, 1)]
)
def test_gap(value: float, reference: float, expected: float) -> None:
    assert gap(value, reference) == expected


def test_primal_integral_averages_the_gap_over_the_budget() -> None:
    trajectory = Trajectory(False, 10, (Incumbent(1, 200), Incumbent(5, 100)), (Bound(2, 80),))
    assert score(trajectory, 100) == Score((2 * 1 + 0.5 * 4) / 10, 0, 0.2, 1, 0, 0, pytest.approx(0.36))


@pytest.mark.parametrize("reference", [100, None])
def test_an_empty_trajectory_gets_the_worst_gaps(reference: float | None) -> None:
    assert score(Trajectory(False, 10), reference) == Score(2, 2, 1, 0, 0, 0, 1)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_false_bound_is_a_fault_and_earns_nothing(sign: int) -> None:
    result = score(Trajectory(sign < 0, 10, bounds=(Bound(1, sign * 50), Bound(2, sign * 101))), sign * 100)
    assert (result.false_bounds, result.final_dual_gap) == (1, 0.5)


def test_a_bound_may_pass_the_reference_by_rounding() -> None:
    assert score(Trajectory(False, 10, bounds=(Bound(1, 100.00001),)), 100).false_bounds == 0


def test_a_withdrawn_bound_earns_nothing() -> None:
    assert score(Trajectory(False, 10, bounds=(Bound(1, 90), Bound(2, None))), 100).final_dual_gap == 1


def test_calling_a_feasible_model_infeasible_is_a_false_bound() -> None:
    claim = Trajectory(False, 10, claims_infeasible=True)
    assert (score(claim, 100).false_bounds, score(claim, None).false_bounds) == (1, 0)


def test_the_reference_is_the_best_of_listed_and_verified() -> None:
    assert reference_value([found(90), found(95)], listed=100) == 90
    assert reference_value([found(110)], listed=100) == 100
    assert reference_value([found(90, maximize=True), found(95, maximize=True)]) == 95


def test_weaker_evidence_moves_the_reference_only_when_it_must() -> None:
    assert reference_value([found(99.999, "near_miss"), found(50, "logged")], listed=100) == 100
    assert reference_value([found(90, "near_miss"), found(100)]) == 90
    assert reference_value([found(50, "logged")]) == 50


def test_means_are_geometric_and_shifted_and_counts_add_up() -> None:
    total = combine([Score(0, 0, 0.5, 1, 1, 0, 0.099), Score(0.099, 0, 0.5, 1, 0, 3, 0)])
    assert vars(total) == pytest.approx(vars(Score(0.009, 0, 0.5, 2, 1, 3, 0.009)))
