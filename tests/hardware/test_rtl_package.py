"""An assembler takes its layouts from the RTL's packages."""

import shutil

import pytest

from pkbench_core.instance import Instance
from pkbench_core.paths import HDL
from pkbench_hdl.rtl_package import RtlPackage
from tests.support.instances import run_job

NTT = {"scheme": "ml-kem", "operation": "ntt", "set": "ml-kem-512", "architecture": "compact"}
PACKAGE = """
package order_pkg;
  localparam int CountBits = 2 * 3;
  localparam real Share = 0.5;
  typedef enum logic [2:0] {First, Second = 5, Third} kind_e;
  typedef struct packed {
    kind_e kind;
    logic  early, late;
    logic [CountBits-1:0] count;
  } order_t;
endpackage
"""


def read(folder, text=PACKAGE):
    (folder / "order_pkg.sv").write_text(text)
    return RtlPackage(folder / "order_pkg.sv")


def test_numbers_and_layouts_are_as_the_language_gives_them(tmp_path):
    package = read(tmp_path)
    assert package.numbers == {"CountBits": 6, "First": 0, "Second": 5, "Third": 6}
    assert package.widths == {"kind_e": 3, "order_t": 11}
    assert package.packed("order_t", count=3, kind=6, late=True) == 0b110_0_1_000011


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"count": 64}, r"order_t\.count has 6 bits, too few for 64"),
        ({"count": -1}, "too few for -1"),
        ({"size": 0}, "order_t has no field size"),
    ],
)
def test_what_does_not_fit_is_named(tmp_path, fields, words):
    with pytest.raises(ValueError, match=words):
        read(tmp_path).packed("order_t", **fields)


def test_a_broken_package_is_refused_with_its_line(tmp_path):
    with pytest.raises(ValueError, match=r"order_pkg\.sv:9:.*Count"):
        read(tmp_path, PACKAGE.replace("[CountBits-1", "[Count-1"))


@pytest.mark.slow
def test_cached_programs_follow_an_edit_of_the_package_alone(lasting_instance, tmp_path):
    folder = shutil.copytree(HDL / "ml-kem", tmp_path / "ml-kem")
    instance = Instance(lasting_instance.settings.model_copy(update={"designs": folder}))
    package, keys = folder / "rtl/ml_kem_pkg.sv", set()
    for text in (package.read_text(), package.read_text().replace("PassButterfly,", "PassButterfly = 3,", 1)):
        package.write_text(text)
        job = run_job(instance, **NTT, until="simulate", cases=1)
        assert job.failure is None
        assert all(step.repeatable for step in job.provenance.steps)
        keys |= {step.key for step in job.provenance.steps if step.name == "driver"}
    assert len(keys) == 2


@pytest.mark.slow
def test_an_upload_reads_its_packages_in_the_sandbox(lasting_instance):
    """Its model also names secrets, but not for this operation."""
    folder = HDL / "ml-kem"
    paths = [*folder.glob("*.py"), *folder.glob("*.toml"), *folder.glob("rtl/*")]
    files = {str(path.relative_to(folder)): path.read_bytes() for path in paths}
    files["manifest.toml"] = files["manifest.toml"].replace(b'name = "ml-kem"', b'name = "own-kem"', 1)
    core = NTT | {"scheme": "own-kem", "upload": lasting_instance.uploads.add(files).upload}
    assert run_job(lasting_instance, **core, until="simulate", cases=1).failure is None
