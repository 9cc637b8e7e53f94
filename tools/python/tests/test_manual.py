"""The manual's examples, as they stand. They are the blocks python-1, python-2, python-3 and python-4."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from samples import assert_close


@pytest.mark.skipif("KILN_MANUAL" not in os.environ, reason="KILN_MANUAL does not name the docs folder")
def test_the_examples_run():
    page = Path(os.environ["KILN_MANUAL"], "python.md").read_text()
    first, failures, factors, formula = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    names = {}
    exec(first + failures + factors, names)
    assert_close(names["w"], np.linalg.eigvalsh(names["spd"]))
    assert np.flatnonzero(names["info"]).tolist() == [7] and np.isfinite(names["good"]).all()
    assert_close(names["x"], np.linalg.solve(names["spd"], names["b"]))
    assert names["y"].tolist() == [[1, 2], [0, 4]]
    exec(formula, names)
    wanted = names["update"].__wrapped__(np.zeros(6), names["spd"][-1], np.ones(3), np.eye(3, 6), 0.5)
    assert_close((names["x"][-1], names["p"][-1]), wanted)
