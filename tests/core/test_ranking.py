"""Which results compete, and which are on a front."""

from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pkbench_cli import render
from pkbench_core.jobs.request import JobRequest
from pkbench_core.jobs.resolve import resolve
from pkbench_core.ranking.contests import pareto_front
from pkbench_core.ranking.records import PointQuery
from pkbench_core.uploads.contents import read_folder
from tests.support.instances import PROBE
from tests.support.paths import DESIGNS
from tests.support.stored_results import ARTIX, store
from tests.support.terminal import printed

AREA_AND_TIME = ["lut4", "latency_us"]
SHIPPED = {"shipped": True}


def ranked(instance, **query):
    return instance.points.page(PointQuery(**{"front": AREA_AND_TIME, "order": "asc", "shipped": "include", **query}))


def fronts(page):
    return [contest.front for contest in page.contests]


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), max_size=12))
def test_the_front_is_what_nothing_beats(values):
    sound = {"status": "succeeded", "checked": True, "vectors": None, "stale": False, "parameters": {}, "seeds": 3}
    sound |= dict.fromkeys(("scheme", "architecture", "source_hash", "strategy", "target_mhz", "netlist"))
    rows = [SimpleNamespace(id=i, lut4=a, dsp=b, fmax_mhz=c, **sound) for i, (a, b, c) in enumerate(values)]

    def beaten(a, b, c):
        return any(x <= a and y <= b and z >= c and (x, y, z) != (a, b, c) for x, y, z in values)

    front = pareto_front(rows, ["lut4", "dsp", "fmax_mhz"])
    assert sorted(row.id for row in front) == [i for i, each in enumerate(values) if not beaten(*each)]
    assert [row.lut4 for row in front] == sorted(row.lut4 for row in front)


@pytest.mark.parametrize(
    ("change", "differences", "name"),
    [
        ({"parameters": {"n": 12}}, ["parameter n"], "n=12"),
        ({"set": "n84"}, ["sets"], "n84"),
        ({"operation": "decrypt"}, ["operations"], "pmi-plus decrypt"),
        ({"device": "ice40-up5k"}, ["devices"], "ice40-up5k"),
        ({"cases": 1}, ["workloads"], "cases=1"),
        ({"vector_seed": 7}, ["workloads"], "vector_seed=7"),
    ],
)
def test_a_smaller_problem_beats_nothing(instance, change, differences, name):
    usual, other = store(instance, lut4=500, us=2), store(instance, lut4=100, us=1, **change)
    page = ranked(instance)
    assert fronts(page) == [[usual], [other]]
    assert (page.differences[:1], page.contests[1].name.split(", ")[0]) == (differences, name)


@pytest.mark.parametrize(
    "change",
    [
        {"parameters": {"columns": 3}},
        {"architecture": "paper"},
        {"strategy": "quick", "seeds": 1, "target_mhz": 50},
        {"provenance": SHIPPED},
        {"scheme": "mine", "parameters": {"lanes": 2}, "provenance": {"implements": "pmi-plus"}},
    ],
)
def test_another_way_to_solve_the_same_problem_competes(instance, change):
    store(instance, lut4=500, us=2)
    better = store(instance, lut4=100, us=1, **change)
    page = ranked(instance, scheme="pmi-plus", rivals=True)
    assert (fronts(page), page.differences, page.total) == ([[better]], [], 2)


@pytest.mark.parametrize(
    "change",
    [
        {"checked": False},
        {"vectors": "a" * 64},
        {"provenance": SHIPPED | {"stale": True}},
        {"until": "simulate"},
        {"netlist": {"passed": None, "cases": 0}, "target_mhz": 99},
        {"failure": "timeout", "seeds": 1},
    ],
)
def test_a_doubtful_result_is_on_no_front_and_takes_none_off(instance, change):
    sound = store(instance, lut4=500, us=2)
    store(instance, lut4=100, us=1, **change)
    for figures in (AREA_AND_TIME, ["lut4"]):
        assert [job_id for front in fronts(ranked(instance, front=figures)) for job_id in front] == [sound]


def test_a_lucky_seed_gives_way_to_the_median_of_more(instance):
    median, lucky = store(instance, us=2, seeds=3), store(instance, us=1, seeds=1)
    for limit in (1, 2):
        assert fronts(ranked(instance, limit=limit)) == [[median]]
    assert fronts(ranked(instance, front=["lut4"])) == [[median, lucky]]
    edited = store(instance, us=1, seeds=2, provenance={"source_hash": "edited"})
    assert fronts(ranked(instance)) == [[edited]]


def test_a_manifests_own_cases_win_no_contest(instance):
    """The same core, with and without a workload of its own. One easy case makes it quicker."""
    unit, ids = ("rainbow", "multiply", "n42", "paper", "ecp5-85f"), {}
    ids["rainbow"] = store(instance, unit, lut4=100, us=3, provenance=SHIPPED)
    for name, cases, us in (("lucky", "cases = 1", 1), ("plain", "", 2)):
        manifest = f'name = "{name}"\nimplements = "rainbow"\n[operations.multiply]\n{cases}\n'
        files = {"manifest.toml": f'{manifest}architectures.mine.top = "core"\n'.encode()}
        request = JobRequest(scheme=name, operation="multiply", upload=instance.uploads.add(files).upload)
        spec, _ = resolve(request, instance.catalogue, instance.artifacts)
        ids[name] = store(instance, unit, lut4=100, us=us, provenance={"implements": "rainbow"}, **spec.model_dump())

    page = ranked(instance, scheme="rainbow", rivals=True)
    assert (fronts(page), page.differences) == ([[ids["plain"]], [ids["lucky"]]], ["workloads"])
    assert page.contests[0].points == [ids["rainbow"], ids["plain"]]
    board = [core.best for core in instance.overview.scheme("rainbow").cores if core.best]
    assert [(best.scheme, best.usual_workload) for best in board] == [
        ("plain", True),
        ("rainbow", True),
        ("lucky", False),
    ]


def test_an_uploads_manifest_says_what_is_a_knob_and_without_one_nothing_is(instance):
    files = read_folder(DESIGNS / "probe")
    files["manifest.toml"] = files["manifest.toml"].replace(b'name = "probe"', b'name = "sent"')
    digest = instance.uploads.add(files).upload
    for upload, scheme, contests in ((digest, "sent", 1), ("0" * 64, "lost", 2), (None, "gone", 2)):
        for wait in (1, 2):
            store(instance, scheme=scheme, operation="add", upload=upload, parameters={"wait": wait})
        assert len(ranked(instance, scheme=scheme).contests) == contests


def test_the_front_is_that_of_all_pages(instance):
    ids = [store(instance, lut4=lut4, us=us, target_mhz=lut4) for lut4, us in ((300, 3), (200, 2), (100, 4))]
    page = ranked(instance, limit=1)
    assert (page.contests[0].points, fronts(page)) == (ids[:1], [[ids[2], ids[1]]])
    assert fronts(ranked(instance, front=[])) == [[]]


def test_a_budget_keeps_what_fits_and_failures_but_no_result_without_an_area(instance):
    fits, _ = store(instance, lut4=10), store(instance, lut4=11, seeds=1)
    store(instance, until="simulate")
    wrong = store(instance, until="simulate", failure="wrong_result", seeds=2)
    assert [point.id for point in ranked(instance, max_lut4=10).points] == [fits, wrong]


def test_the_artix_has_its_budget_and_its_best_result_in_lut6(instance):
    fits, _ = store(instance, ARTIX, lut6=10), store(instance, ARTIX, lut6=11, strategy="plain")
    store(instance, lut4=5)
    assert [point.id for point in ranked(instance, max_lut6=10).points] == [fits]
    (scheme,) = [each for each in instance.overview.all("xc7a100t").schemes if each.name == "pmi-plus"]
    assert scheme.best.id == fits


def test_jobs_by_id_and_those_under_way(instance):
    older, newer = store(instance), store(instance)
    queued = instance.submit(JobRequest(**PROBE)).id
    for query, ids in (
        ({}, [newer]),
        ({"id": [older, queued]}, [older, queued]),
        ({"unfinished": True}, [newer, queued]),
    ):
        assert [point.id for point in ranked(instance, **query).points] == ids


def test_the_command_marks_the_front_and_says_what_does_not_compete(instance):
    best, beaten = store(instance, lut4=100, us=1), store(instance, lut4=500, us=2, parameters={"columns": 3})
    apart = store(instance, lut4=900, us=9, parameters={"n": 12})
    text = printed(render.show_results, ranked(instance))
    marked = {line.split()[0]: line.split()[-1] == "yes" for line in text.splitlines()}
    assert [marked[job_id] for job_id in (best, beaten, apart)] == [True, False, True]
    assert "These results differ in their parameter n" in text


@pytest.mark.parametrize("figures", [["lut4"], AREA_AND_TIME, ["latency_us", "fmax_mhz"], ["dsp", *AREA_AND_TIME]])
def test_one_page_of_many_has_the_front_that_the_whole_has(instance, figures):
    random = Random(1)
    for seed in range(40):
        values = {name: random.randint(1, 5) for name in ("lut4", "dsp", "us")}
        routing = {"target_mhz": 100 + seed // 2, "seeds": 1 + seed % 2}
        store(instance, **values, **routing, provenance={"stale": seed % 3 == 0})
    [whole], [of_a_page] = (fronts(ranked(instance, front=figures, limit=limit)) for limit in (100, 1))
    assert whole
    assert sorted(of_a_page) == sorted(whole)
