from threading import Event

from posmi_core.support.errors import PosmiError
from posmi_core.support.job_pool import JOBS, Jobs
from tests.helpers import until


def test_two_jobs_run_at_once_and_the_rest_queue_in_order():
    jobs, gates = Jobs(workers=2), [Event() for _ in range(4)]
    four = [jobs.submit(str(i), lambda job: gates[int(job.key)].wait(60)) for i in range(4)]
    until(lambda: [job.state for job in four] == ["running", "running", "queued", "queued"])
    assert jobs.submit("2", print) is four[2]
    gates[1].set()
    until(lambda: [job.state for job in four] == ["running", "finished", "running", "queued"])
    gates[3].set()
    assert jobs.stop("3") == [four[3]]
    assert four[3].state == "stopped"
    for gate in gates:
        gate.set()
    assert all(job.wait(60) for job in four)
    assert JOBS.workers >= 2


def test_a_failure_keeps_its_cause_and_frees_the_worker():
    def fail(job):
        raise PosmiError("It broke.")

    jobs = Jobs(workers=1)
    three = [jobs.submit(*pair) for pair in (("a", fail), ("b", lambda job: 1 / 0), ("c", id))]
    assert three[-1].wait(60)
    assert [(job.state, job.error) for job in three] == [
        ("failed", "It broke."),
        ("failed", "Unexpected ZeroDivisionError: division by zero"),
        ("finished", None),
    ]
