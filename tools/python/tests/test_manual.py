"""The manual's examples, as they stand: the blocks python-1, python-2, python-3, python-4 and README-2."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from samples import assert_close

pytestmark = pytest.mark.skipif("KILN_MANUAL" not in os.environ, reason="KILN_MANUAL does not name the docs")


def blocks_of(page):
    text = Path(os.environ["KILN_MANUAL"], page).read_text()
    return re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_the_readmes_example_runs():
    (block,) = blocks_of("../README.md")
    names = {}
    exec(block, names)
    assert_close(names["w"], np.linalg.eigvalsh(names["a"] + names["a"].mT))


def test_the_examples_run():
    first, failures, factors, formula = blocks_of("python.md")
    names = {}
    exec(first + failures + factors, names)
    assert_close(names["w"], np.linalg.eigvalsh(names["spd"]))
    assert np.flatnonzero(names["info"]).tolist() == [7] and np.isfinite(names["good"]).all()
    assert_close(names["x"], np.linalg.solve(names["spd"], names["b"]))
    assert names["y"].tolist() == [[1, 2], [0, 4]]
    exec(formula, names)
    wanted = names["update"].__wrapped__(np.zeros(6), names["spd"][-1], np.ones(3), np.eye(3, 6), 0.5)
    assert_close((names["x"][-1], names["p"][-1]), wanted)
