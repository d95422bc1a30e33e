import threading

import pytest

from posmi_core.numerics.threads import HelperThread


def test_the_helper_takes_the_second_half_and_passes_on_its_error():
    begun, threads = threading.Event(), {}

    def work(half):
        threads[half] = threading.current_thread()
        if half:
            begun.set()
            raise ZeroDivisionError
        assert begun.wait(60)

    with pytest.raises(ZeroDivisionError):
        HelperThread(lambda: None).share(work)
    assert threads[0] is threading.current_thread() is not threads[1]


def test_the_caller_does_both_halves_while_the_helper_is_busy():
    free, halves = threading.Event(), []
    HelperThread(free.wait).share(halves.append)
    free.set()
    assert halves == [0, 1]
