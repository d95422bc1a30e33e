"""Each of these fails when the library that it leans on has changed."""

import numba
import numpy as np
import pytest

from posmi_core.numerics import lanes
from posmi_core.support.errors import PosmiError
from posmi_core.support.private_apis import late_timers
from posmi_core.support.private_apis import numba_vectors as vectors
from posmi_core.support.private_apis.page_history import is_history_navigation


def test_numbas_vectors_compute_as_numpy_does():
    @numba.njit(**vectors.UNCOUNTED)
    def kernel(table, counts):
        row = vectors.larger(vectors.load(table, 0, 0), vectors.gather(counts, 1, 2))
        vectors.store(table, 1, 0, (vectors.sqrt(row) * 3 - 1) / vectors.total(row))
        return vectors.largest(row)

    table, counts = lanes.table(2, 16), np.arange(40, dtype=np.int32)
    table[0] = np.random.default_rng(0).uniform(0, 40, 16)
    row = np.maximum(table[0], counts[1:33:2])
    assert kernel(table, counts) == row.max() and vectors.UNCOUNTED
    np.testing.assert_allclose(table[1], (np.sqrt(row) * 3 - 1) / row.sum(), rtol=1e-5)


def test_a_numba_that_lacks_a_part_is_named(monkeypatch):
    monkeypatch.delattr("numba.core.cgutils.get_item_pointer")
    with pytest.raises(
        PosmiError, match=f"numba {numba.__version__}, which lacks cgutils:get_item"
    ):
        vectors.check()


def test_streamlit_is_as_the_timers_expect_and_is_left_alone_if_not(monkeypatch, caplog):
    from streamlit.runtime.app_session import AppSession

    assert late_timers.ignore_late_timers()
    monkeypatch.setattr(AppSession, "request_rerun", changed := lambda self, state, more: None)
    assert not late_timers.ignore_late_timers.__wrapped__()
    assert AppSession.request_rerun is changed and "differs" in caplog.text


def test_streamlit_says_which_drawings_follow_back_and_forward():
    from streamlit.runtime.scriptrunner import ScriptRunContext

    assert not is_history_navigation(ScriptRunContext) and is_history_navigation(object())
