// A change of the usual kind, for the built-in examiner and for the picture in
// the docs.

const queue = `"""Delivery of queued jobs, with retries."""

import logging
import time

from .errors import Rejected, Unreachable
from .store import Store

log = logging.getLogger(__name__)

MAX_DELAY = 300


class Worker:
    """Takes jobs from the store and hands them to a sender."""

    def __init__(self, store: Store, sender, limit: int = 5):
        self.store = store
        self.sender = sender
        self.limit = limit

    def run(self) -> None:
        for job in self.store.due(time.time()):
            self.deliver(job)

    def deliver(self, job) -> bool:
        self.store.acknowledge(job.id)
        try:
            self.sender.send(job.payload)
        except Unreachable:
            log.warning("job %s was not delivered", job.id)
            return False
        return True


def should_retry(attempts, limit, status):
    if attempts > limit:
        return False
    return status >= 500
`;

export const before = { "src/jobs/worker.py": queue, "src/jobs/errors.py": "class Unreachable(Exception):\n    pass\n", "README.md": "# Jobs\n" };

export const after = {
  "src/jobs/worker.py": queue
    .replace("        self.store.acknowledge(job.id)\n", "")
    .replace("            return False\n        return True", "            self.store.postpone(job.id, min(2**job.attempts, MAX_DELAY))\n            return False\n        self.store.acknowledge(job.id)\n        return True")
    .replace('was not delivered", job.id', 'will be tried again", job.id')
    .replace("attempts > limit:\n        return False\n", "attempts >= limit:\n        return False\n    if status == 429:\n        return True\n"),
  "src/jobs/errors.py": "class Unreachable(Exception):\n    pass\n\n\nclass Rejected(Exception):\n    pass\n",
  "tests/test_worker.py": "from jobs.worker import should_retry\n\n\ndef test_server_errors_are_retried():\n    assert should_retry(1, 5, 503)\n",
  "config/queue.toml": "[retries]\nlimit = 5\n",
  "README.md": "# Jobs\n\nA job is delivered at least once.\n",
};
