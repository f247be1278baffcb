"""Shipping results, and keeping them when the sources change."""

import json
import shutil
import threading

import pytest

from benchmarks.carry import is_pinned_otherwise, with_earlier_id, with_earlier_routes, with_more_seeds
from benchmarks.results_page import pages
from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.design import Design
from pkbench_core.errors import BadRequestError
from pkbench_core.files.artifacts import Artifact
from pkbench_core.jobs import reference
from pkbench_core.jobs.record import StepRecord
from pkbench_core.paths import HDL
from pkbench_core.ranking.records import PointQuery
from pkbench_core.store.moving import finished_jobs, replace_shipped
from pkbench_core.sweep.records import SweepRequest
from pkbench_core.targets.ecp5 import Ecp5
from pkbench_worker.flow.route import route_step
from tests.support.instances import run_job
from tests.support.stored_results import KEM, PMI, all_frozen, frozen, result, unit


def test_the_docs_have_the_shipped_figures():
    assert [path.name for path, text in pages().items() if not path.exists() or path.read_text() != text] == []


def test_shipped_results_are_marked_and_are_not_this_instances_own(instance):
    jobs, one = all_frozen(), frozen(*PMI)
    for _ in range(2):
        replace_shipped(instance.database, jobs)
    points = instance.points.page(PointQuery(shipped="include", limit=1000)).points
    assert [point.shipped for point in points] == [True] * len(jobs)
    assert instance.jobs.get(one.id).timing == one.timing
    assert instance.points.page(PointQuery()).total == 0
    assert instance.jobs.page(status=None, scheme=None, limit=1, offset=0).total == 0
    assert list(finished_jobs(instance.database, None, {})) == []
    assert instance.plan_sweep(SweepRequest(**one.spec.model_dump())).cached == 0


def test_reference_parameters_are_measured_beside_the_defaults(tmp_path):
    manifest = shutil.copytree(HDL / "ml-kem", tmp_path / "ml-kem") / "manifest.toml"
    own = manifest.read_text()
    manifest.write_text("reference_parameters.compact = [{ keccak_bits = 8, butterflies = 2 }]\n" + own)
    names = [reference.name_of(request) for request in reference.requests(Catalogue(tmp_path))]
    further = ("ml-kem-768", "compact", "ecp5-85f", "butterflies=2", "keccak_bits=8")
    assert [name for name in names if name[3] == "compact" and name[5:]] == [
        ("ml-kem", operation, *further) for operation in ("keygen", "encaps", "decaps")
    ]
    manifest.write_text("reference_parameters.compact = [{ multipliers = 2 }]\n" + own)
    with pytest.raises(BadRequestError, match="there is no architecture compact with multipliers"):
        Catalogue(tmp_path).get("ml-kem")


def test_a_result_with_other_parameters_does_not_replace_the_default(tmp_path):
    usual, other = frozen(*KEM), result(KEM, parameters={"butterflies": 8})
    (path := tmp_path / "results.jsonl").touch()
    for job in (usual, other):
        reference.put(job, {KEM, (*KEM, "butterflies=8")}, path)
    assert [job.id for job in reference.read(path)] == [usual.id, other.id]


@pytest.fixture(scope="module")
def rainbow(tmp_path_factory):
    """A file of just its shipped results."""
    lines = reference.FILE.read_bytes().splitlines(keepends=True)
    path = tmp_path_factory.mktemp("rainbow") / reference.FILE.name
    path.write_bytes(b"".join(line for line in lines if json.loads(line)["spec"]["scheme"] == "rainbow"))
    return path


def hashes(catalogue, path):
    specs = (job.spec for job in reference.read(path))
    return {reference.name_of(spec): Design.of(spec, catalogue).source_hash for spec in specs}


def test_an_edit_changes_the_hashes_of_that_sources_results(tmp_path, rainbow):
    source = shutil.copytree(HDL / "rainbow", tmp_path / "rainbow") / "rtl/rainbow_unit.sv"
    source.write_text(source.read_text().replace("endmodule", "wire edited;\nendmodule"))
    changed = {
        name[1] for name, _ in hashes(Catalogue(tmp_path), rainbow).items() - hashes(Catalogue(), rainbow).items()
    }
    assert changed == {"multiply", "multiply3", "partial-invert"}
    assert not any(job.provenance.stale for job in reference.shipped(Catalogue(tmp_path), rainbow))


def test_a_result_that_is_measured_again_keeps_its_id_only_with_its_figures():
    again = frozen(*PMI).model_copy(update={"id": "new"})
    again.provenance.source_hash = "0" * 64
    assert with_earlier_id(again, frozen(*PMI)).id == frozen(*PMI).id
    again.utilization.ff.used += 1
    assert with_earlier_id(again, frozen(*PMI)).id == "new"


def test_a_change_to_the_pinning_pass_outdates_only_the_routes_that_it_pinned(tmp_path, monkeypatch):
    pinned, free = frozen(*KEM), frozen(*KEM)
    pinned.spec.strategy = "pinned"
    for job in (pinned, free):
        step = route_step(Artifact(sha256=job.provenance.netlist_hash, size=1), job.spec, 1)
        job.provenance.steps = [
            StepRecord(
                name=step.name, key=step.key({}), cached=False, tools={}, commands=[], seconds=1, peak_memory_mb=1
            )
        ]
    assert not is_pinned_otherwise(pinned)
    (tmp_path / "sites.py").write_text(Ecp5.site_pass.read_text() + "edited = True\n")
    monkeypatch.setattr(Ecp5, "site_pass", tmp_path / "sites.py")
    assert (is_pinned_otherwise(pinned), is_pinned_otherwise(free)) == (True, False)


def test_comments_and_moves_change_no_hash_and_the_cited_lines_follow(tmp_path, rainbow):
    def cited(catalogue):
        lines = []
        for job in reference.shipped(catalogue, rainbow):
            files = {file.name: file.content.splitlines() for file in Design.of(job.spec, catalogue).rtl}
            places = (
                step.source.split(":") for step in (job.timing.critical_path if job.timing else []) if step.source
            )
            lines += [files[name][int(line) - 1] for name, line in places if name.startswith("rtl/")]
        return lines

    folder = shutil.copytree(HDL / "rainbow", tmp_path / "rainbow")
    for source in folder.glob("rtl/*.sv"):
        source.write_text("// Edited.\n" + source.read_text().replace("\n\n", "\n\n// And here.\n"))
    manifest = folder / "manifest.toml"
    manifest.write_text(manifest.read_text().replace("rtl/", "rtl/moved/"))
    (folder / "rtl").rename(folder / "moved")
    (folder / "rtl").mkdir()
    (folder / "moved").rename(folder / "rtl/moved")
    assert cited(Catalogue(tmp_path)) == cited(Catalogue()) != []
    assert hashes(Catalogue(tmp_path), rainbow) == hashes(Catalogue(), rainbow)


@pytest.mark.slow
def test_routes_are_carried_over_only_to_the_same_netlist(lasting_instance):
    shipped = unit()
    job = run_job(lasting_instance, **shipped.spec.model_dump() | {"until": "synthesize"})
    carried = with_earlier_routes(job, shipped, lasting_instance)
    assert (carried.spec, carried.timing, carried.performance) == (shipped.spec, shipped.timing, shipped.performance)
    shipped.provenance.netlist_hash = "0" * 64
    assert with_earlier_routes(job, shipped, lasting_instance).timing is None


@pytest.mark.slow
def test_seeds_that_are_added_later_give_what_one_job_does(lasting_instance):
    request = unit().spec.model_dump()
    whole, first = (run_job(lasting_instance, **request | {"seeds": seeds}) for seeds in (3, 1))
    added = with_more_seeds(first, 3, lasting_instance, threading.Event())
    fields = {"spec", "status", "timing", "performance", "warnings", "artifacts"}
    assert added.model_dump(include=fields) == whole.model_dump(include=fields) != first.model_dump(include=fields)
    assert [(each.name, each.status) for each in added.stages] == [(each.name, each.status) for each in whole.stages]
