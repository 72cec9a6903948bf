from fractions import Fraction
from math import inf

import pytest

from mipverify import Indicator, InputError, Sos, read_model
from mipverify.lp import lexemes
from tests.verifier.support import SAMPLES, differences, matrix

DEPOT = (SAMPLES / "depot.lp").read_text()


@pytest.fixture
def read(write):
    return lambda text, exact=False: read_model(write("m.lp", text), exact)


@pytest.mark.parametrize("chunk", [1, 40, lexemes.CHUNK_BYTES])
def test_the_sample_equals_its_mps_twin_at_any_chunk_size(monkeypatch, chunk):
    monkeypatch.setattr(lexemes, "CHUNK_BYTES", chunk)
    model = read_model(SAMPLES / "depot.lp")
    assert differences(model, read_model(SAMPLES / "depot.mps")) == []
    assert model.name == "depot"


@pytest.mark.parametrize(
    ("expression", "costs", "offset"),
    [
        ("", {}, 0),
        ("obj:", {}, 0),
        ("3x-2.5y+z", {"x": 3, "y": -2.5, "z": 1}, 0),
        ("2e+1x - 1E-1 y + 3 e1 + 2e", {"x": 20, "y": -0.1, "e1": 3, "e": 2}, 0),
        ("3x1e+5y", {"x1e": 3, "y": 5}, 0),
        ("1e+1e+3", {"e": 10}, 3),
        ("- - x + - 2 y -\n.5\nz", {"x": 1, "y": -2, "z": -0.5}, 0),
        ("4 + x + 2 x - 1", {"x": 3}, 3),
        ("my-cost : x[-1,a:b] + y(a-b) + _z#1.ü", {"x[-1,a:b]": 1, "y(a-b)": 1, "_z#1.ü": 1}, 0),
        ("x \\ + y\n + infeasibility", {"x": 1, "infeasibility": 1}, 0),
    ],
)
def test_expressions(read, expression, costs, offset):
    model = read(f"min {expression}\nend")
    assert (dict(zip(model.column_names, model.cost, strict=True)), model.offset) == (costs, offset)


@pytest.mark.parametrize(
    ("row", "sides"),
    [
        ("x <= 2", (-inf, 2)),
        ("x<-2", (-inf, -2)),
        ("x =< 2", (-inf, 2)),
        ("x => - 2", (-2, inf)),
        ("1st: x\n=\n2", (2, 2)),
        ("x + 1 >= 3", (2, inf)),
        ("c: -1 <= x + 1 <= 3", (-2, 2)),
        ("3 >= x >= -inf", (-inf, 3)),
        ("x <= 1e30", (-inf, inf)),
        ("c: >= -1", (-1, inf)),
        ("c: 0 <= 1", (-inf, 1)),
    ],
)
def test_rows(read, row, sides):
    model = read(f"max\nst\n{row}\n y = 7\nend")
    assert (model.row_lower.tolist(), model.row_upper.tolist()) == ([sides[0], 7], [sides[1], 7])


@pytest.mark.parametrize(
    ("tail", "domain"),
    [
        ("x free", (-inf, inf)),
        ("x = 3", (3, 3)),
        ("-INF <= x <= +Infinity", (-inf, inf)),
        ("5 >= x", (0, 5)),
        ("5 >= x >= 1", (1, 5)),
        ("x <= -1", (0, -1)),
        ("x free\n x <= 4", (-inf, 4)),
        ("x free\nbinary\n x", (0, 1)),
        ("x = 1\nbinary\n x", (1, 1)),
    ],
)
def test_bounds(read, tail, domain):
    model = read(f"min x\nbounds\n{tail}\nend")
    assert (model.lower[0], model.upper[0]) == domain


def test_gurobi_style_with_lazy_rows_indicators_and_sets(read):
    model = read(
        "\\ Model a\nMaximize\n  x[0] + 2 b + 5 Constant\nSubject To\n R2: x[0] + b <= 4\n"
        " GC0: b = 1 -> x[0] >= 1\nLazy Constraints\n x[0] - b >= 0\nBounds\n Constant = 1\n"
        "Binaries\n b\nSOS\n s0: S1 :: b:2 x[0]:1\nEnd\n"
    )
    assert matrix(model).toarray().tolist() == [[1, 1, 0], [1, 0, 0], [1, -1, 0]]
    assert (model.indicators, model.sos) == ((Indicator(1, 1, 1),), (Sos("s0", 1, (0, 1)),))


def test_sets_may_stand_among_rows(read):
    model = read("min\nst\n s: S2:: x:1 y:-2\n c: 2 x >= 1\n S1::\n x: 1\n y: 2\nend")
    assert (model.sos, list(model.row_names)) == ((Sos("s", 2, (1, 0)), Sos("sos2", 1, (0, 1))), ["c"])


def test_unlabelled_rows_get_names_that_are_free(read):
    assert list(read("min\nst\n x >= 1\n R1: x <= 2\n x <= 3\nend").row_names) == ["R1_", "R1", "R3"]


def test_columns_may_be_named_like_sections(read):
    model = read("min\n o: st + end + bin\nst\n end - st >= 1\nbounds\n end free\n bin <= 4\ngen\n bin\n end\nend")
    assert dict(zip(model.column_names, model.integer, strict=True)) == {"st": 0, "end": 1, "bin": 1}
    assert (model.num_rows, model.lower[1], model.upper[2]) == (1, -inf, 4)


def test_a_name_that_could_be_a_section_is_refused(read):
    with pytest.raises(InputError, match="line 4: 'bin' may be a column or a section"):
        read("min x + bin + y\nGenerals\nx\nbin\ny\nEnd")


def test_exact_numbers_are_the_decimals_of_the_file(read):
    model = read("min 0.1 x + 0.2 x - y\nst\n x + 0.1 <= 0.3\nend", exact=True)
    assert (model.cost.tolist(), model.row_upper[0]) == ([Fraction(3, 10), -1], Fraction(1, 5))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("End", "", "line 22: the file is cut off"),
        ("End", "End\nx", "line 24: expected nothing after End"),
        ("Maximize", "max:", "line 2: expected Minimize or Maximize"),
        ("Maximize", "Maximize multi-objectives", "line 2: a second objective"),
        ("+ 100", "+ [ bulk ^ 2 ] / 2", "line 3: quadratic"),
        ("+ 100", "+", "line 3: expected a linear term"),
        ("1.25 parcels", "[ bulk * late ]", "line 6: quadratic"),
        ("1.25 parcels", "parcels^2", "line 6: quadratic"),
        ("1.25 parcels", "2 (parcels + bulk)", "line 6: expected linear terms"),
        ("1.25 ", "1.25\u00a0", "line 6: a no-break space"),
        ("+ 1.25", "1.25", "line 6: expected linear terms"),
        ("1.25", "nan", "line 6: NaN"),
        ("1.25", "1e999", "line 6: the coefficient '1e999' is infinite"),
        ("1.25", "1.2.5", "line 6: expected a number"),
        ("1.25", "1,25", "line 6: expected linear terms"),
        ("<= 40", "<= 40 late", "line 6: expected linear terms"),
        ("<= 40", "<= late", "line 6: expected linear terms"),
        ("<= 40", "", "line 7: expected linear terms"),
        ("<= 42", ">= 42", "line 7: a range needs"),
        ("balance:", "space:", "line 8: row 'space' is declared twice"),
        ("= 0 ->", "= 2 ->", "line 9: the indicator 'late' must"),
        ("->", "<->", "line 9: expected linear terms"),
        ("slack free", "slack", "line 14: expected a bound"),
        ("Generals", "General Constraints", "line 15: section 'General Constraints' is not supported"),
        ("S2::", "S3::", "line 22: expected S1 or S2"),
        ("slack:3", "bulk:3", "line 22: .* names a column twice"),
    ],
)
def test_refusals_name_line_and_cause(read, old, new, message):
    assert DEPOT.count(old) == 1
    with pytest.raises(InputError, match=f"m.lp, {message}"):
        read(DEPOT.replace(old, new))
