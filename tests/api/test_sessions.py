"""What a token's revocation ends, and whose cookie is whose."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.servers import bearer, token_of

pytestmark = pytest.mark.xdist_group("idle")


def test_revocation_ends_only_that_tokens_streams_and_waits(idle, idle_instance, queued):
    job, (token, secret) = queued(), idle_instance.tokens.create("leaver", "read")
    with ThreadPoolExecutor() as pool:
        revoked, kept = (
            pool.submit(idle.get, f"/jobs/{job}?wait=20", headers=bearer(each)) for each in (secret, token_of(idle))
        )
        with idle.stream("GET", f"/jobs/{job}/events", headers=bearer(secret), timeout=10) as stream:
            lines = stream.iter_lines()
            assert next(lines) == "event: job"
            idle_instance.tokens.revoke(token.id)
            assert "event: job" not in list(lines)
        assert revoked.result().status_code == 401
        idle.post(f"/jobs/{job}/cancel")
        assert kept.result().json()["status"] == "cancelled"


def test_each_port_has_its_own_cookie(idle, idle_instance):
    """A browser sends a host's cookies to all its ports. The `Host` header stands for a second server's here."""
    other = {"Host": "127.0.0.1:1"}
    with httpx.Client(base_url=idle.base_url) as browser:

        def names():
            return [browser.get("/session", headers=host).json()["name"] for host in ({}, other)]

        browser.post("/session", json={"token": token_of(idle)})
        browser.post("/session", json={"token": idle_instance.tokens.create("second", "read")[1]}, headers=other)
        assert names() == ["tests", "second"]
        browser.delete("/session", headers=other)
        assert names() == ["tests", None]
