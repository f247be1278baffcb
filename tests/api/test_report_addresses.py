"""The address of its page that a gate's report gives."""

import xml.etree.ElementTree as ET

import pytest

from pkbench_cli.client import Client

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("history")]


@pytest.mark.parametrize(
    ("headers", "base"),
    [
        ({}, None),
        ({"Host": "ci.example", "X-Forwarded-Proto": "https"}, "https://ci.example"),
        ({"Host": "ci.example", "X-Forwarded-Proto": "https", "X-Forwarded-Port": "8443"}, "https://ci.example:8443"),
        ({"X-Forwarded-Host": "ci.example:81, inner"}, "http://ci.example:81"),
        ({"Forwarded": 'for=192.0.2.1;Proto=https;host="ci.example:8443", host=inner'}, "https://ci.example:8443"),
        ({"Pkbench-Base-Url": "https://ci.example/>[x](y)"}, None),
    ],
    ids=["direct", "host", "port", "chain", "standard", "markup"],
)
def test_every_report_has_the_address_that_its_caller_used(history, history_server, headers, base):
    def report(kind):
        return history_server.http.get(f"/gates/{history.topic.id}", params={"format": kind}, headers=headers)

    url = f"{base or history_server.url}/gates/{history.topic.id}"
    assert report("json").json()["url"] == url
    assert f"Page: {url}" in report("text").text.splitlines()
    assert f"Page: <{url}>" in report("markdown").text.splitlines()
    junit = ET.fromstring(report("junit").text)
    assert junit.find("*/properties/property[@name='url']").get("value") == url
    assert url in junit.find("*/testcase/failure").text


def test_the_client_gets_its_own_address_though_a_proxy_replaces_the_host(history, history_server):
    with Client(f"{history_server.url}/", token=history.tokens["submit"]) as client:
        client._http.headers["Host"] = "upstream:8000"
        assert client.accept_gate(history.first.id).url == f"{history_server.url}/gates/{history.first.id}"
