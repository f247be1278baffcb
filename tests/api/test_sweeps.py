"""Sweeps through real Redis and a real worker."""

import pytest

from tests.support.instances import PROBE
from tests.support.processes import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("server")]


def start(server, **request):
    response = server.http.post("/sweeps", json=PROBE | request)
    assert response.status_code == 202, response.text
    return response.json()["id"]


def state(server, sweep_id):
    return server.http.get(f"/sweeps/{sweep_id}").json()


def test_points_share_their_simulation_and_synthesis(server):
    request = {"parameters": {"wait": 77}, "device": "ecp5-25f", "speed_grade": "6,8", "seeds": 1}
    sweep_id = start(server, **request)
    wait_for(lambda: state(server, sweep_id)["status"] == "finished", 300)
    points = server.http.get("/results", params={"sweep": sweep_id, "sort": "fmax_mhz"}).json()["points"]
    assert [point["speed_grade"] for point in points] == [8, 6]
    steps = [step for point in points for step in server.job(point)["provenance"]["steps"] if not step["cached"]]
    made = sorted(step["name"] for step in steps if step["name"] != "replay-build")
    assert made == ["build", "netlist", "pack", "route-1", "route-1", "simulate", "stimulus", "yosys"]
    plan = server.http.post("/sweeps/preview", json=PROBE | request | {"speed_grade": "5..8"}).json()
    assert (plan["jobs"], plan["cached"], len(plan["skipped"])) == (3, 2, 1)


def test_a_single_job_overtakes_a_large_sweep_which_can_be_cancelled(server):
    sweep_id = start(server, parameters={"wait": "100..180"}, until="simulate")
    job = server.finished(server.submit(**PROBE, until="simulate"))
    assert job["status"] == "succeeded"
    assert state(server, sweep_id)["counts"]["queued"] > 60
    assert server.http.post(f"/sweeps/{sweep_id}/cancel").status_code == 200
    wait_for(lambda: state(server, sweep_id)["status"] == "cancelled")
    assert state(server, sweep_id)["counts"]["cancelled"] > 60


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("POST", "/sweeps", PROBE | {"vector_seed": "1..501"}, 413),
        ("POST", "/sweeps", PROBE | {"seeds": []}, 422),
        ("GET", "/sweeps/0", None, 404),
        ("GET", "/results?sort=id;drop", None, 422),
        ("GET", "/results?parameter=a')=1", None, 422),
        ("GET", "/results?limit=1001", None, 422),
    ],
)
def test_bad_requests(server, method, path, body, status):
    response = server.http.request(method, path, json=body)
    assert response.status_code == status
    assert response.json()["detail"]
