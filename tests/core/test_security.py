"""A rating is that of a set, wherever it is shown."""

import pytest
from pydantic import ValidationError

from pkbench_cli import render
from pkbench_core.designs.catalogue import Catalogue
from pkbench_core.designs.implementing import inheriting
from pkbench_core.jobs.design_notes import design_notes
from pkbench_core.ranking.records import PointQuery
from pkbench_core.records.manifest import Manifest
from tests.support.stored_results import store
from tests.support.terminal import printed

RSA = Catalogue().get("rsa").manifest


@pytest.mark.parametrize(
    ("name", "parameters", "rating"),
    [
        (("rsa", "exponentiate", "rsa1024"), {}, "obsolete"),
        (("rsa", "exponentiate", "rsa2048"), {}, "current"),
        (("rsa", "exponentiate", "rsa2048"), {"bits": 1024}, "obsolete"),
        (("rsa", "exponentiate", "rsa2048"), {"bits": 512}, "unrated"),
        (("ecc", "multiply", "secp160r1"), {}, "obsolete"),
        (("ml-kem", "encaps", "ml-kem-512"), {}, "current"),
        (("mqq", "encrypt", "n160"), {"n": 200}, "broken"),
    ],
)
def test_a_result_is_rated_by_its_parameters(instance, name, parameters, rating):
    job = instance.jobs.get(store(instance, (*name, "fast", "ecp5-85f"), parameters=parameters))
    [point] = instance.points.page(PointQuery()).points
    assert point.security == design_notes(job, instance.catalogue).security == rating


def test_a_core_that_implements_a_scheme_cannot_rate_it_higher():
    given = {
        "name": "mine",
        "sets": {"small": {"bits": 1024}, "odd": {"bits": 512}, "large": {"bits": 2048}},
        "security": {"status": "current", "summary": "Masked."},
        "operations": {"exponentiate": {"architectures": {"own": {"top": "mine"}}}},
    }
    manifest = inheriting(given, RSA)
    assert [manifest.rating(values) for values in manifest.sets.values()] == ["obsolete", "unrated", "current"]
    assert (manifest.leading_set, manifest.security.summary) == ("large", "Masked.")


def test_only_a_set_can_be_rated():
    with pytest.raises(ValidationError, match="there is no set rsa4096"):
        Manifest.model_validate(RSA.model_dump() | {"security": {"status": "current", "sets": {"rsa4096": "current"}}})


def test_the_list_rates_each_set():
    text = printed(render.show_catalogue, [RSA])
    assert "security broken at rsa256; obsolete at rsa1024; current at rsa2048" in text
