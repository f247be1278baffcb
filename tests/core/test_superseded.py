"""A shipped result that was cited is still found after an upgrade, and counts for nothing."""

import io

import pytest

from pkbench_cli import render
from pkbench_core.backup.restoring import restore
from pkbench_core.backup.saving import back_up
from pkbench_core.packaging.citation import bibtex
from pkbench_core.ranking.records import PointQuery
from pkbench_core.settings import Settings
from pkbench_core.store.moving import finished_jobs, replace_shipped
from pkbench_core.upkeep.prune import prune
from tests.support.instances import open_instance, released_instance
from tests.support.paths import TESTS
from tests.support.stored_results import ARTIX, PMI, result
from tests.support.terminal import printed

KEPT = ("rainbow", "multiply", "n42", "paper", "ecp5-85f")


def shipped(name, **changes):
    return result(name, provenance={"shipped": True}, **changes)


def supersession(instance, job):
    provenance = instance.jobs.get(job.id).provenance
    return provenance.shipped, provenance.stale, provenance.superseded_by


def listed(instance, **query):
    return {point.id for point in instance.points.page(PointQuery(**query)).points}


@pytest.mark.parametrize("revision", sorted(path.stem for path in TESTS.glob("databases/*.sql")))
def test_an_upgrade_supersedes_what_it_no_longer_ships(tmp_path, revision):
    instance = released_instance(tmp_path, revision)
    own, exported = listed(instance), list(finished_jobs(instance.database, None, {}))
    cited, dropped, kept, successor = shipped(PMI, us=0.001), shipped(ARTIX), shipped(KEPT), shipped(PMI)
    replace_shipped(instance.database, [cited, dropped, kept])
    before = instance.jobs.get(cited.id)
    kept.warnings = ["Reworded."]
    replace_shipped(instance.database, [successor, kept])

    assert [supersession(instance, job) for job in (cited, dropped, kept)] == [
        (True, True, successor.id),
        (True, True, None),
        (True, False, None),
    ]
    after = instance.jobs.get(cited.id)
    assert after.model_dump(exclude={"provenance"}) == before.model_dump(exclude={"provenance"})
    assert instance.jobs.get(kept.id).warnings == ["Reworded."]
    assert f"superseded by job {successor.id}" in bibtex(after)
    assert f"Origin shipped, superseded by job {successor.id}" in printed(render.show_job, after)

    assert listed(instance, shipped="only") == {successor.id, kept.id}
    assert listed(instance, shipped="include") == own | {successor.id, kept.id}
    by_id = instance.points.page(PointQuery(id=[cited.id, successor.id], front=["latency_us"]))
    assert (by_id.total, by_id.contests[0].front) == (2, [successor.id])
    scheme = instance.overview.scheme("pmi-plus")
    assert (scheme.best.id, scheme.devices) == (successor.id, ["ice40-hx8k"])
    assert list(finished_jobs(instance.database, None, {})) == exported


def test_the_successor_is_always_one_that_is_shipped(instance):
    first, second, third = (shipped(PMI) for _ in range(3))
    for job in (first, second, third):
        replace_shipped(instance.database, [job])
    assert supersession(instance, first) == supersession(instance, second) == (True, True, third.id)
    replace_shipped(instance.database, [first])
    assert [supersession(instance, job) for job in (first, third)] == [(True, False, None), (True, True, first.id)]


def test_it_outlasts_a_prune_and_a_restore(instance, tmp_path_factory):
    cited, successor = shipped(PMI), shipped(PMI)
    for job in (cited, successor):
        replace_shipped(instance.database, [job])
    prune(instance, 0)
    back_up(instance.settings, backup := io.BytesIO())
    home = tmp_path_factory.mktemp("restored")
    restore(Settings(home=home), io.BytesIO(backup.getvalue()))
    restored = open_instance(home)
    replace_shipped(restored.database, [successor])
    assert supersession(restored, cited) == (True, True, successor.id)
