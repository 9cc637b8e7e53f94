"""Device arrays, in a package that tests/scripts/python links with the simulator."""

import kiln
import numpy as np
import pytest
import simulated
from calls import CALLS, SPD, A, B, flat
from kiln import linalg
from samples import assert_close

pytestmark = pytest.mark.skipif(not hasattr(simulated.runtime, "test_queued"), reason="there is no simulator")


@pytest.fixture
def device():
    with simulated.stream_on(1):
        yield simulated.asarray


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_it_gives_the_hosts_results(device, call):
    for got, wanted in zip(flat(call(device)), flat(call(np.asarray)), strict=True):
        assert type(got) is simulated.Array
        assert_close(got.get(), np.asarray(wanted))


def test_the_default_stream():
    with simulated.stream_on(0, is_default=True):
        assert_close(linalg.inv(simulated.asarray(A)).get(), linalg.inv(A))


def test_views_are_read_in_place_and_left_unchanged(device):
    a = device(A)
    assert_close(
        linalg.solve(a[::-2].mT, device(B)[::2, :, 1:]).get(), linalg.solve(A[::-2].mT, B[::2, :, 1:])
    )
    np.testing.assert_array_equal(a.get(), A)


def test_with_info_does_not_wait(device):
    a = device(SPD)
    (w, _), info = linalg.eigh.with_info(a)
    assert simulated.runtime.test_queued() > 1
    assert_close(w.get(), linalg.eigvalsh(SPD))
    assert not info.get().any() and simulated.runtime.test_queued() == 0


def test_a_failure_is_named(device):
    with pytest.raises(np.linalg.LinAlgError, match="at index 2 of the batch"):
        linalg.inv(device(A * (np.arange(37) != 2)[:, None, None]))


def test_places_cannot_be_mixed(device):
    with pytest.raises(ValueError, match=f"on {kiln.platform} device 1 and the host"):
        linalg.solve(device(A), B)
