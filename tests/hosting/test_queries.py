"""The queries with window functions and text searches, on PostgreSQL."""

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]


def test_fronts_the_overview_and_searches(composed):
    def get(path):
        return composed.http.get(path).raise_for_status().json()

    pairings = "/results?shipped=only&scheme=eta-t&operation=pair&front=lut4&front=fmax_mhz"
    [whole], [of_a_page] = get(pairings)["contests"], get(f"{pairings}&limit=1")["contests"]
    assert 0 < len(whole["front"]) < len(whole["points"])
    assert of_a_page["front"] == whole["front"]
    best = {scheme["name"]: scheme["best"] for scheme in get("/overview")["schemes"]}
    assert best["eta-t"]["architecture"] == "fast"
    assert get("/jobs?search=branch=50%25_off")["total"] == get("/gates?search=absent")["total"] == 0
    assert get("/history?scheme=eta-t")["points"] == []
