"""A call of everything, on arrays of the kind that its argument makes from NumPy's."""

import kiln
import numpy as np
from kiln import linalg
from samples import definite, dominant, drawn

A, SPD, TALL, B = dominant(37, 5, 5), definite(37, 5, 5), dominant(37, 5, 3), drawn(37, 5, 2)
COMPLEX = definite(3, 4, 4, dtype=np.complex64)
PATTERN = kiln.SparsePattern([0, 1, 1, 2, 3, 0, 4], [0, 2, 3, 4, 5, 7])


@kiln.formula
def step(a, b, factor):
    return b + factor * linalg.solve(a + np.diag([1, 2, 3, 4, 5]), b)


def flat(results):
    return [x for result in results for x in flat(result)] if isinstance(results, tuple) else [results]


CALLS = {
    "solve": lambda kind: (linalg.solve(kind(A), kind(B)), linalg.solve(kind(A), kind(np.arange(5)))),
    "broadcast": lambda kind: linalg.solve(kind(A[:3, None]), kind(B[:4])),
    "inv": lambda kind: (linalg.inv.with_info(kind(A)), linalg.inv(kind(COMPLEX)), linalg.inv(kind(A[:0]))),
    "det": lambda kind: (linalg.det(kind(A)), linalg.slogdet(kind(A[0]))),
    "cholesky": lambda kind: (linalg.cholesky(kind(SPD)), linalg.cholesky(kind(COMPLEX), upper=True)),
    "qr": lambda kind: tuple(linalg.qr(kind(TALL), mode) for mode in ("reduced", "complete", "r", "raw")),
    "eigh": lambda kind: (linalg.eigh(kind(SPD)), linalg.eigvalsh(kind(COMPLEX), "U")),
    "eig": lambda kind: (linalg.eig(kind(A)), linalg.eigvals(kind(A))),
    "svd": lambda kind: (linalg.svd(kind(TALL)), linalg.svd(kind(COMPLEX), compute_uv=False, hermitian=True)),
    "pinv": lambda kind: (linalg.pinv(kind(TALL)), linalg.pinv(kind(COMPLEX), [0.1, 0.5, 0.7])),
    "lstsq": lambda kind: (linalg.lstsq(kind(TALL), kind(B)), linalg.lstsq(kind(TALL[0]), kind(B[0, :, 0]))),
    "rank": lambda kind: (linalg.matrix_rank(kind(TALL)), linalg.matrix_rank(kind(A), rtol=0.8)),
    "cond": lambda kind: tuple(linalg.cond(kind(A), p) for p in (None, 1, "nuc")),
    "matmul": lambda kind: (linalg.matmul(kind(A), kind(B)), linalg.matmul(kind(B[0, :, 0]), kind(A))),
    "lu": lambda kind: tuple(kiln.lu_solve(kiln.lu_factor(kind(A)), kind(b), 1) for b in (B, B[:2, None])),
    "cho": lambda kind: (
        kiln.cho_solve(kiln.cho_factor(kind(SPD)), kind(B)),
        kiln.solve_spd(kind(SPD), kind(B)),
    ),
    "banded": lambda kind: kiln.solve_banded((1, 1), kind(TALL.mT + [[0], [20], [0]]), kind(B)),
    "tridiagonal": lambda kind: kiln.solve_tridiagonal(
        kind(A[:, 0]), kind(A[:, 1] + 30), kind(A[:, 2]), kind(B)
    ),
    "blocks": lambda kind: kiln.solve_block_tridiagonal(
        kind(A[:2]), kind(SPD[:2]), kind(A[2:4]), kind(np.ones(10))
    ),
    "sparse": lambda kind: kiln.sparse_solve(kiln.sparse_factor(PATTERN, kind(drawn(37, 7) + 5)), kind(B)),
    "formula": lambda kind: step(kind(A), kind(B), 0.5),
}
