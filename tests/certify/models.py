"""Random models whose optimum is found by enumeration, in rational arithmetic that shares nothing with the checker."""

import itertools
import random
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from mipagent.certify.prover import prove
from mipverify.certificate import verify_certificate

INTEGERS = 3
NAMES = ["k", "b", "z", "m", "a"]


@dataclass
class Row:
    coefficients: list[Fraction]
    lower: Fraction | None
    upper: Fraction | None
    switch: int | None = None

    def holds(self, x):
        if self.switch is not None and x[0] != self.switch:
            return True
        return within(sum(a * value for a, value in zip(self.coefficients, x, strict=True)), self.lower, self.upper)


@dataclass
class Small:
    """A binary column and two general integers, then up to two continuous columns."""

    maximize: bool
    cost: list[Fraction]
    offset: Fraction
    bounds: list[tuple]
    rows: list[Row]
    semi: set[int] = field(default_factory=set)
    sos: int = 0

    def feasible(self, x):
        used = [j for j, value in enumerate(x) if value]
        return (
            all(within(v, *self.bounds[j]) or (j in self.semi and v == 0) for j, v in enumerate(x))
            and not (self.sos and used and used[-1] - used[0] >= self.sos)
            and all(row.holds(x) for row in self.rows)
        )

    def vertices(self):
        """Every solution at which some objective is best, and perhaps more."""
        for whole in itertools.product(range(2), range(-3, 4), range(-3, 4)):
            if all(within(v, *self.bounds[j]) or j in self.semi for j, v in enumerate(whole)):
                yield from filter(self.feasible, {(*whole, *rest) for rest in self._corners(whole)})

    def _corners(self, whole):
        width = len(self.cost) - INTEGERS
        planes = {
            (*(int(k == j) for k in range(width)), Fraction(side))
            for j in range(width)
            for side in (0, *self.bounds[INTEGERS + j])
            if side is not None
        }
        for row in self.rows:
            fixed = sum(a * value for a, value in zip(row.coefficients, whole, strict=False))
            planes |= {(*row.coefficients[INTEGERS:], s - fixed) for s in (row.lower, row.upper) if s is not None}
        if width < 2:
            return [(plane[1] / plane[0],) for plane in planes if plane[0]] if width else [()]
        return [
            ((e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c))
            for (a, b, e), (c, d, f) in itertools.combinations(planes, 2)
            if a * d != b * c
        ]

    def optimum(self):
        values = [self.offset + sum(c * v for c, v in zip(self.cost, x, strict=True)) for x in self.vertices()]
        return (max if self.maximize else min)(values, default=None)

    def text(self):
        lines = ["max" if self.maximize else "min", f" {_sum(self.cost)} {_signed(self.offset)}", "st"]
        for number, row in enumerate(self.rows):
            switch = "" if row.switch is None else f"{NAMES[0]} = {row.switch} -> "
            if row.upper is None:
                lines.append(f" r{9 - number}: {switch}{_sum(row.coefficients)} >= {_signed(row.lower)}")
            else:
                lower = "" if row.lower is None else f"{_signed(row.lower)} <= "
                lines.append(f" r{9 - number}: {switch}{lower}{_sum(row.coefficients)} <= {_signed(row.upper)}")
        lines.append("bounds")
        for name, (lower, upper) in zip(NAMES, self.bounds, strict=False):
            lines.append(f" {_signed(lower, '-inf')} <= {name} <= {_signed(upper, '+inf')}")
        lines += ["general", " " + " ".join(NAMES[:INTEGERS]), "semi-continuous", *(f" {NAMES[j]}" for j in self.semi)]
        if self.sos:
            lines += ["sos", f" s: S{self.sos}:: " + " ".join(f"{NAMES[j]}:{j + 1}" for j in range(len(self.cost)))]
        return "\n".join([*lines, "end", ""])


def within(value, lower, upper):
    return (lower is None or value >= lower) and (upper is None or value <= upper)


def _signed(value, missing=""):
    return missing if value is None else f"{Decimal(value.numerator) / value.denominator:+f}"


def _sum(coefficients):
    return " ".join(f"{_signed(a)} {name}" for a, name in zip(coefficients, NAMES, strict=False))


def random_model(seed):
    rng = random.Random(seed)
    size, unit = INTEGERS + rng.choice([0, 0, 1, 1, 2]), rng.choice([1, 10, 10, 1000])

    def number(reach=5):
        return Fraction(rng.randint(-reach * unit, reach * unit), unit)

    def pair(first, second, sign):
        return [Fraction((j == first) + sign * (j == second)) for j in range(size)]

    bounds = [(0, 1), *((-abs(number(2)), abs(number(2)) + 1) for _ in range(size - 1))]
    planted = [rng.randint(0, 1) for _ in range(size)]
    rows = []
    for _ in range(rng.randint(1, 4)):
        coefficients = [number() * (rng.random() < 0.7) for _ in range(size)]
        middle = sum(a * v for a, v in zip(coefficients, planted, strict=True)) + number(2) * (rng.random() < 0.5)
        below, above = rng.choice([(0, 0), (1, 2), (None, 1), (1, None), (None, 0), (0, None)])
        sides = (None if gap is None else middle + sign * gap for sign, gap in ((-1, below), (1, above)))
        rows.append(Row(coefficients, *sides, rng.randint(0, 1) if rng.random() < 0.15 else None))
    model = Small(rng.random() < 0.5, [number() for _ in range(size)], number(), bounds, rows)
    if rng.random() < 0.5:
        # Two columns without bounds, which only two rows together confine.
        first = rng.choice([1, size - 2])
        bounds[first], bounds[first + 1] = (None, None), rng.choice([(None, None), (0, None), (None, 1)])
        rows += [Row(pair(first, first + 1, sign), Fraction(-5, 2), Fraction(3)) for sign in (1, -1)]
    elif rng.random() < 0.4:
        model.semi = {column := rng.randrange(1, size)}
        bounds[column] = rng.choice([(Fraction(3, 2), 3), (-3, Fraction(-1, 2))])
    model.sos = rng.choice([0, 0, 0, 0, 0, 1, 2])
    return model


def certify(path, seconds_left=lambda: 60.0, incumbent=None):
    """The prover's ending, and the claims and solutions that it told of. Each claim's file is checked at once."""
    certificate, claims, solutions = path.with_name("certificate.json"), [], []

    def on_certified(claim):
        assert verify_certificate(path, certificate) == claim
        claims.append(claim)

    return prove(path, certificate, seconds_left, lambda: incumbent, on_certified, solutions.append), claims, solutions


def knapsacks(columns, rows, seed):
    """An LP file that takes cuts and a tree."""
    rng = random.Random(seed)
    weights = [[rng.randint(10, 99) for _ in range(columns)] for _ in range(rows)]
    profits = [sum(column) / 4 + rng.randint(1, 20) for column in zip(*weights, strict=True)]

    def terms(coefficients):
        return " + ".join(f"{a} x{j}" for j, a in enumerate(coefficients))

    limits = "\n".join(f" c{i}: {terms(row)} - 0.375 spare <= {sum(row) // 2}" for i, row in enumerate(weights))
    names = " ".join(f"x{j}" for j in range(columns))
    return f"max\n {terms(profits)} - 7 spare + 5\nst\n{limits}\nbinary\n {names}\nend\n"
