"""The worker by itself, with jobs that the test steers."""

import time
from threading import Event, current_thread

import pytest

from clusterlab._analysis.core.stages import NotReady
from clusterlab._kernels.progress import checkpoint
from clusterlab._widgets.runtime.status import StatusLine
from clusterlab._widgets.runtime.worker import Worker
from tests.widgets.gates import PATIENCE


class Bench:
    """Its job waits at a checkpoint until it may end, and then notes the value that it began with."""

    def __init__(self, background=True):
        self.value, self.ended, self.failure, self.side_failure = 0, [], None, None
        self.began, self.may_end, self.did_side_task = Event(), Event(), Event()
        self.status = StatusLine(lambda _: None)
        self.worker = Worker(self.job, self.side_task, self.status, background=background)

    def job(self):
        value = self.value
        self.began.set()
        while not self.may_end.wait(0.002):
            checkpoint()
        checkpoint()
        if self.failure:
            raise self.failure
        self.ended.append(value)

    def side_task(self):
        self.did_side_task.set()
        if self.side_failure:
            raise self.side_failure

    def submit(self, value, cancels=True):
        self.value = value
        self.worker.request(cancels=cancels)
        self.worker.start()

    def begin(self):
        self.submit(1)
        assert self.began.wait(PATIENCE)
        self.did_side_task.clear()
        return self

    def finish(self):
        self.may_end.set()
        self.worker.finish().result(PATIENCE)
        return self.ended


def test_the_latest_request_wins():
    bench = Bench().begin()
    bench.submit(2)
    bench.submit(3)
    assert set(bench.finish()) == {3}


def test_a_request_that_does_not_cancel_gets_its_side_task_at_once_and_a_turn_afterwards():
    bench = Bench().begin()
    bench.submit(2, cancels=False)
    assert bench.did_side_task.wait(PATIENCE)
    assert bench.finish() == [1, 2]


def test_a_side_task_that_raises_shows_its_error_and_queued_work_runs():
    bench = Bench().begin()
    bench.side_failure = RuntimeError("Out of ink")
    bench.submit(5)
    assert bench.finish() == [5]
    assert bench.status.now.error == "Out of ink"


def test_a_jobs_error_reaches_the_status_and_all_who_wait():
    def never():
        raise NotReady

    bench = Bench().begin()
    bench.failure, answer = MemoryError("Too large"), bench.worker.ask(never)
    with pytest.raises(MemoryError):
        bench.finish()
    assert (answer.exception(PATIENCE), bench.status.now.error) == (bench.failure, "Too large")
    bench.failure = None
    bench.submit(2)
    assert bench.finish() == [2]


def test_readers_run_on_the_worker_and_keep_their_own_errors():
    bench = Bench().begin()
    thread, broken = bench.worker.ask(lambda: current_thread().name), bench.worker.ask(lambda: 1 / 0)
    bench.finish()
    assert thread.result(PATIENCE) == "clusterlab-worker"
    assert isinstance(broken.exception(PATIENCE), ZeroDivisionError)
    assert bench.status.now.error is None


def test_stop_fails_those_who_wait_and_lasts_through_small_requests():
    bench = Bench().begin()
    end, answer = bench.worker.finish(), bench.worker.ask(lambda: 1)
    bench.worker.stop()
    assert "stopped" in str(end.exception(0)) == str(answer.exception(0))
    bench.may_end.set()
    bench.submit(2, cancels=False)
    bench.worker.join()
    assert (bench.ended, bench.status.now.stopped, bench.did_side_task.is_set()) == ([], True, True)
    assert (bench.finish(), bench.status.now.stopped) == ([2], False)


def test_an_idle_worker_holds_no_thread_and_cannot_be_stopped():
    bench = Bench().begin()
    thread = bench.worker._thread
    bench.finish()
    thread.join(PATIENCE)
    bench.worker.stop()
    assert not thread.is_alive()
    assert not bench.status.now.stopped


def test_without_a_background_the_job_ends_before_the_request_returns():
    bench = Bench(background=False)
    bench.may_end.set()
    bench.submit(7)
    assert bench.ended == [7]


def test_waiting_can_time_out_without_stopping_the_job():
    bench = Bench().begin()
    assert bench.worker.result_of(bench.worker.ask(time.monotonic), timeout=0.25) is None
    assert bench.finish()[0] == 1
