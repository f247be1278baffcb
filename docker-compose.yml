# PostgreSQL, Redis, the API with the front end, and workers. See docs/compose.md.
# It needs Docker Engine 25 or later, for `start_interval`, and Compose 2.24 or later, for `required: false`.
#
#   docker compose up --detach
#   docker compose logs init      # the first token
#
# The variables in this file come from .env or the shell. pkbench's own settings go in pkbench.env.

x-pkbench: &pkbench
  build: .
  init: true
  restart: unless-stopped
  # The later file wins. Anything under `environment` would win over both.
  env_file:
    - path: docker/defaults.env
    - path: pkbench.env
      required: false
  volumes:
    - data:/data
    - secrets:/secrets:ro
    - ${PKBENCH_DESIGNS_MOUNT:-designs}:/designs:ro
  depends_on:
    init: { condition: service_completed_successfully }
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 2m
  start_interval: 2s

services:
  # It writes the passwords that the next two wait for, then waits for PostgreSQL and migrates it.
  init:
    <<: *pkbench
    command: [pkbench, init, --password-file, /secrets/postgres, --password-file, /secrets/redis]
    restart: "no"
    volumes:
      - data:/data
      - secrets:/secrets
    depends_on: {}

  postgres:
    image: postgres:18.6
    user: postgres
    shm_size: 256m
    restart: unless-stopped
    environment:
      PGDATA: /var/lib/postgresql/18/docker
      PGPORT: "5432"
    command:
      - sh
      - -ec
      - |
        until [ -s /secrets/postgres ]; do sleep 1; done
        if [ ! -d "$$PGDATA" ] || [ -z "$$(ls -A "$$PGDATA")" ]; then
          rm -rf "$$PGDATA.new"
          initdb --pgdata "$$PGDATA.new" --username pkbench --pwfile /secrets/postgres --auth scram-sha-256 --encoding UTF8
          echo 'host all all all scram-sha-256' >> "$$PGDATA.new/pg_hba.conf"
          mv -T "$$PGDATA.new" "$$PGDATA"
        fi
        exec postgres -c listen_addresses=0.0.0.0 -c max_connections=300
    volumes:
      - postgres:/var/lib/postgresql
      - secrets:/secrets:ro
    depends_on:
      init: { condition: service_started }
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, pkbench, --dbname, postgres]

  # It holds only ids, which the API sends again if they are lost, so it saves nothing.
  redis:
    image: redis:8.8.4
    user: redis
    restart: unless-stopped
    command:
      - sh
      - -ec
      - |
        until [ -s /secrets/redis ]; do sleep 1; done
        exec redis-server --bind 0.0.0.0 --port 6379 --save '' - <<END
        requirepass $$(cat /secrets/redis)
        END
    volumes:
      - secrets:/secrets:ro
    depends_on:
      init: { condition: service_started }
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/redis) redis-cli -p 6379 ping | grep -q PONG"]

  api:
    <<: *pkbench
    command: [pkbench, api, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${PKBENCH_PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      <<: *health
      # Through a shell, because Podman splits each word of a CMD at its spaces.
      test:
        - CMD-SHELL
        - python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/v1/health')"

  worker:
    <<: *pkbench
    command: [pkbench, worker]
    deploy:
      replicas: ${PKBENCH_WORKERS:-1}
    healthcheck:
      <<: *health
      test: [CMD, pkbench, worker, --check]

volumes:
  data:
  designs:
  postgres:
  secrets:
