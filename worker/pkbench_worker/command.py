"""How a worker is started."""

import sys

WORKER_COMMAND = [sys.executable, "-P", "-m", "celery", "--quiet", "--app", "pkbench_worker.tasks", "worker"]
