"""NIST's files, as the API and the client take them."""

import gzip
import json

import pytest

from pkbench_cli.client import Client
from pkbench_core.jobs.request import JobRequest
from pkbench_core.vectors.sources import load_vectors
from tests.support.nist_files import ECC, SKIPPED, ecdsa_key_gen
from tests.support.servers import origin_of, token_of

pytestmark = pytest.mark.xdist_group("idle")


@pytest.mark.slow
def test_a_gzipped_upload_and_a_clients_folder_make_the_same_job(idle, acvp_folder):
    upload = idle.post("/vectors", params=ECC, content=gzip.compress(json.dumps(ecdsa_key_gen()).encode())).json()
    spec = idle.post("/jobs", json=upload).json()["spec"]
    assert (spec["set"], spec["skipped"], upload["skipped"]) == ("p256", SKIPPED, SKIPPED)
    with Client(origin_of(idle), token=token_of(idle)) as client:
        assert client.submit(JobRequest(**ECC, vectors=load_vectors(acvp_folder))).spec.model_dump() == spec
    assert idle.post("/vectors", params=ECC, content=gzip.compress(bytes(2**24 + 1), 1)).status_code == 413
