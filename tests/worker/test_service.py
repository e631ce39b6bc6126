import threading

from tests.installation import wait_for
from worker import service


def test_a_worker_listens_again_after_a_failure_and_sends_nothing_until_it_does(monkeypatch):
    events, worker = [], service.Service({"short": 1})

    class Broker:
        def __init__(self, take):
            pass

        def publish(self, job_id, queue):
            events.append("sent")

        def consume(self, queues, threads, on_ready):
            if events.count("failed") < 3:
                events.append("failed")
                raise RuntimeError("deadlock detected")
            events.append("listening")
            on_ready()
            worker.stopping.wait()

    monkeypatch.setattr("worker.broker.Broker", Broker)
    monkeypatch.setattr(service, "FEED_SECONDS", 0.01)
    monkeypatch.setattr(service, "JobProcess", lambda: None)
    monkeypatch.setattr(service.sweeper, "next_jobs", lambda queue, count: [1])
    threading.Thread(target=worker._consume).start()
    try:
        wait_for(lambda: "sent" in events, seconds=10)
    finally:
        worker.stopping.set()
    assert events[:5] == ["failed", "failed", "failed", "listening", "sent"]
