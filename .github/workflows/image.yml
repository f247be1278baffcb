name: image

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  run-a-job:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Build the image and start the services
        run: docker compose up --build --detach --wait --scale worker=2 api worker
      - name: Run a job through the published port
        run: |
          token=$(docker compose logs --no-log-prefix init | grep -o 'pkb_[0-9a-f]*')
          echo "::add-mask::$token"
          api=http://127.0.0.1:8000/api/v1
          test "$(curl -s -o /dev/null -w '%{http_code}' "$api/jobs")" = 401
          id=$(curl -fsS "$api/jobs" -H "Authorization: Bearer $token" -H 'Content-Type: application/json' \
            -d '{"scheme": "pmi-plus", "operation": "encrypt", "set": "n20", "seeds": 2}' | jq -r .id)
          curl -fsS "$api/jobs/$id?wait=900" -H "Authorization: Bearer $token" |
            jq -e '.status == "succeeded" and .timing.fmax_mhz.median > 0'
      - name: The services do not run as root
        run: test "$(docker compose exec -T api id -u)" != 0
      - if: failure()
        run: docker compose logs
