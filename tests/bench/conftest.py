from pathlib import Path

import pytest

# Maximise 5 zebra + 4 apple + 3 mango + 10 in a knapsack. The optimum, 19, takes zebra and apple.
KNAPSACK = """NAME knapsack
OBJSENSE
    MAX
ROWS
 N value
 L weight
COLUMNS
    M1 'MARKER' 'INTORG'
    zebra value 5 weight 4000
    apple value 4 weight 3000
    mango value 3 weight 3000
    M2 'MARKER' 'INTEND'
RHS
    RHS value -10 weight 7000
BOUNDS
 UP BND zebra 1
 UP BND apple 1
 UP BND mango 1
ENDATA
"""


@pytest.fixture
def knapsack(tmp_path: Path) -> Path:
    path = tmp_path / "knapsack.mps"
    path.write_text(KNAPSACK)
    return path
