"""Other libraries' arrays on the host."""

import tracemalloc

import kiln
import numpy as np
import pytest
from calls import CALLS, flat
from kiln import linalg
from samples import assert_close, definite


class Wrapped:
    """An array that offers DLPack and a namespace, and nothing else."""

    __name__ = "wrapped"

    def __init__(self, array):
        self.array, self.dtype = array, array.dtype
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    def __array_namespace__(self):
        return Wrapped

    @staticmethod
    def from_dlpack(array):
        return Wrapped(np.from_dlpack(array))


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_any_kind_comes_back_as_itself(call):
    for got, wanted in zip(flat(call(Wrapped)), flat(call(np.asarray)), strict=True):
        assert type(got) is Wrapped
        np.testing.assert_array_equal(got.array, wanted)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_tensor_comes_back_as_a_tensor(torch, call):
    for got, wanted in zip(flat(call(torch.from_numpy)), flat(call(np.asarray)), strict=True):
        assert type(got) is torch.Tensor
        np.testing.assert_array_equal(got.numpy(), wanted)


def test_it_goes_in_without_a_copy():
    a = definite(4000, 8, 8)
    linalg.det(Wrapped(a))
    tracemalloc.start()
    linalg.det(Wrapped(a.mT))
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < a.nbytes / 8


def test_lazy_conjugates_and_negations_are_honoured(torch):
    z = torch.from_numpy(definite(5, 3, 3, dtype=complex) * (1 + 2j))
    assert z.mH.is_conj() and z.conj().imag.is_neg()
    for tensor in z.mH, z.conj().imag, z[:1].expand(4, 3, 3):
        assert_close(linalg.inv(tensor).numpy(), torch.linalg.inv(tensor).numpy())


def test_gradients_are_refused(torch):
    a = torch.eye(2)
    with pytest.raises(ValueError, match="needs a gradient"):
        linalg.solve(a, torch.nn.Parameter(a))
    with pytest.raises(ValueError, match="needs a gradient"):
        linalg.matrix_rank(a, torch.tensor(0.5, requires_grad=True))
    forward = torch.autograd.forward_ad
    with forward.dual_level(), pytest.raises(ValueError, match="needs a gradient"):
        linalg.inv(forward.make_dual(a, a))


def test_a_tensor_without_memory_is_refused(torch):
    with pytest.raises(TypeError, match="no memory of its own"):
        torch.func.functionalize(linalg.det)(torch.eye(3))


def test_tensors_mix_with_lists_and_numpy_but_no_other_kind(torch):
    a = torch.eye(2, dtype=torch.int64)
    for result in linalg.solve(a, [1, 2]), linalg.solve(np.eye(2), a), linalg.matmul(a, a), linalg.det(a):
        assert type(result) is torch.Tensor
    assert linalg.eigvals(a).dtype == torch.complex128
    with pytest.raises(TypeError, match="cannot mix Tensor and Wrapped"):
        linalg.solve(a, Wrapped(np.eye(2)))
    for dtype in torch.float16, torch.bfloat16:
        with pytest.raises(TypeError, match="float16 is unsupported"):
            linalg.inv(a.to(dtype))


def test_a_device_of_another_platform_is_refused():
    other = Wrapped(np.eye(2))
    other.__dlpack_device__ = lambda: (8, 0)
    with pytest.raises(ValueError, match=f"built with KILN_PLATFORM={kiln.platform}"):
        linalg.inv(other)
    with pytest.raises(ValueError, match="must be in one place"):
        linalg.solve(other, np.ones(2))
