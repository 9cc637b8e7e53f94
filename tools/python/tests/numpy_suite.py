"""Runs the test_linalg.py that NumPy installs, with Kiln's functions in place of its own.

usage: python numpy_suite.py [PYTEST OPTION]...
"""

import os
import sys
from pathlib import Path

import kiln.linalg
import numpy as np
import pytest

# The tests that may fail, and the difference in docs/python.md that each meets.
SINGLE = "it wants single-precision results to six decimals, as if computed in double"
DIFFERENCES = {
    "TestLstsq::test_nonsq_cases": SINGLE,
    "TestQR::test_mode_all_but_economic": SINGLE,
    "TestQR::test_stacked_inputs[float32-outer_size2-size0]": SINGLE,
    "TestQR::test_stacked_inputs[complex64-outer_size2-size0]": SINGLE,
    "TestLstsq::test_rcond": "it wants LAPACK's rounding error to count as a singular value",
}


class Differences:
    def pytest_collection_modifyitems(self, items):
        for item in items:
            if reason := DIFFERENCES.get(item.nodeid.partition("::")[2]):
                item.add_marker(pytest.mark.xfail(reason=reason, raises=AssertionError))


if __name__ == "__main__":
    for name in kiln.linalg.__all__:
        setattr(np.linalg, name, getattr(kiln.linalg, name))
    suite = Path(np.linalg.__file__).with_name("tests")
    options = [
        "-c",
        os.devnull,
        "--noconftest",
        f"--rootdir={suite}",
        "-p",
        "no:cacheprovider",
        "-m",
        "not slow",
    ]
    options += ["-W", "ignore::pytest.PytestUnknownMarkWarning", "-W", "ignore::PendingDeprecationWarning"]
    sys.exit(pytest.main([*options, str(suite / "test_linalg.py"), *sys.argv[1:]], plugins=[Differences()]))
