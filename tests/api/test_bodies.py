"""Each route that takes JSON has its body in the OpenAPI document, and refuses a bad one as the others do."""

import pytest

from pkbench_api.app import create_app
from tests.support.servers import api, in_parts

pytestmark = pytest.mark.xdist_group("bodies")

JSON = {"Content-Type": "application/json"}
SCHEMAS = {
    "/jobs": "JobRequest",
    "/sweeps": "SweepRequest-Input",
    "/sweeps/preview": "SweepRequest-Input",
    "/searches": "SearchRequest-Input",
    "/gates": "GateRequest",
    "/session": "SignIn",
}


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with api(tmp_path_factory.mktemp("home")) as client:
        yield client


def test_the_document_has_each_body_and_nothing_that_only_describes_one():
    document = create_app().openapi()
    for path, name in SCHEMAS.items():
        content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}
        assert document["paths"][f"/api/v1{path}"]["post"]["requestBody"] == {"required": True, "content": content}
        assert document["components"]["schemas"][name]["properties"]
    assert "webhooks" not in document
    assert "HTTPValidationError" not in document["components"]["schemas"]


@pytest.mark.parametrize("path", SCHEMAS)
def test_a_bad_body_is_refused_with_its_field(http, path):
    def fields(content, headers=JSON):
        response = http.post(path, content=content, headers=headers)
        assert response.status_code == 422
        return {problem["field"] for problem in response.json()["problems"]}

    assert fields(b"{}", {"Content-Type": "text/plain"}) == fields(b"{") == fields(b"[]") == {"body"}
    assert "unknown" in fields(b'{"unknown": 1}')


def test_signing_in_takes_only_a_small_body_of_its_own(http):
    assert http.post("/session", content=b" " * 4097, headers=JSON).status_code == 413
    named = in_parts(http, b'{"token": "x"}', 100)
    assert http.post("/session", headers=JSON | named).status_code == 422
