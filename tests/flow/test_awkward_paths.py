"""The home, toolchain and temporary folders may have any name."""

import os
import tempfile

import pytest

from pkbench_core.processes import sandbox
from pkbench_core.uploads.contents import read_folder
from pkbench_worker.flow.tools import conda
from pkbench_worker.flow.tools.toolchain import Toolchain
from tests.support.instances import PROBE, open_instance, run_job
from tests.support.paths import DESIGNS

pytestmark = pytest.mark.slow

NAME = "a b'c\"d$e#f%g:h;i=j,k(l)[m]&n*o?p\\q`é"
JOB = PROBE | {"device": "ice40-hx8k", "seeds": 1}


@pytest.fixture
def awkward(lasting_instance, tmp_path, monkeypatch):
    """Its tools are links to those that are installed, in the places where an install would put them."""
    usual, root = Toolchain.ensure(lasting_instance.settings, print), tmp_path / NAME
    elsewhere = tmp_path / f"pkbench-{os.geteuid()}"
    for folder in (root / "tools", root / "tmp", elsewhere):
        folder.mkdir(mode=0o700, parents=True)
    for path in usual.prefix.parent.glob(f"{usual.prefix.name}*"):
        (elsewhere / path.name).symlink_to(path)
    for path in usual.settings.toolchain.iterdir():
        if path.name.startswith(("nextpnr", "yowasp", "ccache")):
            (root / "tools" / path.name).symlink_to(path)
    monkeypatch.setattr(conda, "ELSEWHERE", tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(root / "tmp"))
    return open_instance(root / "home", toolchain=root / "tools")


@pytest.mark.parametrize("uploaded", [False, True], ids=["trusted", "uploaded"])
def test_a_job_gives_the_same_figures(awkward, lasting_instance, uploaded):
    if uploaded and sandbox.refusal():
        pytest.skip(sandbox.refusal())
    upload = awkward.uploads.add(read_folder(DESIGNS / "probe")).upload if uploaded else None
    job, usual = run_job(awkward, **JOB, upload=upload), run_job(lasting_instance, **JOB)
    assert job.failure is None
    assert job.netlist_check.passed
    assert (job.provenance.netlist_hash, job.performance) == (usual.provenance.netlist_hash, usual.performance)
