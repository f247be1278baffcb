"""Schemathesis on every route of an API that has no worker."""

import contextlib

import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.specs.openapi import checks

from pkbench_api.app import create_app
from tests.support.instances import PROBE, restore
from tests.support.servers import api

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("schema")]


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    restore(home := tmp_path_factory.mktemp("home"), "0002")
    with api(home, requests_per_minute=100_000) as client:
        yield client


@pytest.fixture(scope="module")
def known_ids(http):
    return {
        "jobs": http.get("/jobs?status=succeeded").json()["jobs"][0]["id"],
        "sweeps": http.get("/sweeps").json()["sweeps"][0]["id"],
        "gates": http.post("/gates", json={"jobs": [PROBE]}).json()["id"],
        "searches": http.post("/searches", json=PROBE | {"minimize": "cycles", "candidates": 1}).json()["id"],
    }


def make_plausible(case, known_ids):
    """Random names would get no further than a 404 or a 422, so the plainest become real ones."""
    if isinstance(case.query, dict) and "wait" in case.query:
        with contextlib.suppress(TypeError, ValueError):
            case.query["wait"] = min(float(case.query["wait"]), 0.01)
    if "{id}" in case.path and str((case.path_parameters or {}).get("id")).isalnum():
        case.path_parameters["id"] = known_ids[case.path.split("/")[3]]
    jobs = case.body.get("jobs") if isinstance(case.body, dict) else None
    for part in (case.query, case.body, *(jobs if isinstance(jobs, list) else ())):
        if isinstance(part, dict) and all(isinstance(part.get(name), str) for name in PROBE):
            part.update(PROBE)


CONFORMANCE = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


# Without a parameter of pytest's own, pytest 9.2 leaves the route out of the test's id.
@pytest.mark.parametrize("wanted", [CONFORMANCE], ids=["conformance"])
@schemathesis.openapi.from_dict(create_app().openapi()).parametrize()
@settings(max_examples=10, suppress_health_check=list(HealthCheck))
def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(http, known_ids, case, wanted):
    make_plausible(case, known_ids)
    url = str(http.base_url.copy_with(path=None))
    case.call_and_validate(base_url=url, headers={"Authorization": http.headers["authorization"]}, checks=wanted)
