# The API, one worker and Redis. They share an SQLite database and the artifacts in the volume `data`.

x-pkbench: &pkbench
  build: .
  restart: unless-stopped
  init: true
  environment:
    PKBENCH_BROKER_URL: redis://redis:6379/0
  volumes:
    - data:/data
    - toolchain:/toolchain
  depends_on:
    - redis

services:
  api:
    <<: *pkbench
    ports:
      # There is no access control, so only this machine may reach it.
      - 127.0.0.1:8000:8000

  worker:
    <<: *pkbench
    command: [celery, --app, pkbench_worker.tasks, worker]

  redis:
    image: redis:8.8.0
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  toolchain:
