"""Many small linear-algebra problems at once. `kiln.linalg` replaces `numpy.linalg`. See docs/python.md."""

from kiln import _core, linalg
from kiln._banded import solve_banded, solve_block_tridiagonal, solve_tridiagonal, solveh_banded
from kiln._dlpack import release_streams
from kiln._factors import CholeskyFactors, LUFactors, cho_factor, cho_solve, lu_factor, lu_solve, solve_spd
from kiln._formula import Formula, formula
from kiln._places import get_num_threads, set_num_threads
from kiln._sparse import SparseFactors, SparsePattern, sparse_factor, sparse_solve

__version__: str = _core.version
platform: str = _core.platform

__all__ = [
    "CholeskyFactors",
    "Formula",
    "LUFactors",
    "SparseFactors",
    "SparsePattern",
    "cho_factor",
    "cho_solve",
    "formula",
    "get_num_threads",
    "linalg",
    "lu_factor",
    "lu_solve",
    "platform",
    "release_streams",
    "set_num_threads",
    "solve_banded",
    "solve_block_tridiagonal",
    "solve_spd",
    "solve_tridiagonal",
    "solveh_banded",
    "sparse_factor",
    "sparse_solve",
]
