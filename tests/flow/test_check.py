"""`pkbench check` gives the file and line of a fault that was planted in a new scheme."""

import pytest

from pkbench_core.designs.scaffold import scaffold
from pkbench_worker.check.folder import check_folder

pytestmark = pytest.mark.xdist_group("own core")

RTL = "rtl/mine_core.sv"


@pytest.fixture
def folder(tmp_path):
    scaffold(tmp_path / "mine")
    return tmp_path / "mine"


def plant(path, old, new):
    """Returns the line."""
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("file", "old", "new", "kind", "words"),
    [
        ("manifest.toml", "number = 1", "number = ", "manifest", "Invalid value"),
        ("manifest.toml", "watchdog_cycles", "watchdog", "manifest", "watchdog"),
        ("manifest.toml", "rtl/*.sv", "rtl/absent.sv", "manifest", "absent.sv"),
        ("manifest.toml", 'block_bits = "bits"', 'block_bits = "bitz"', "manifest", "bitz"),
        ("model.py", "from random import Random", "from random import Randum", "python", "Randum"),
        (RTL, "b_q << 1", "b_q << one", "lint", "one"),
    ],
)
def test_a_fault_has_its_place(lasting_instance, folder, file, old, new, kind, words):
    line = plant(folder / file, old, new)
    fault, *_ = check_folder(folder, lasting_instance.settings, print)
    assert (fault.file, fault.line, fault.kind) == (folder / file, line, kind)
    assert words in fault.message


def test_a_broken_handshake_is_found_with_neither_model_nor_vectors(lasting_instance, folder):
    (folder / "model.py").unlink()
    plant(folder / RTL, "      .*,", "      .*,\n      .out_data_o(data),")
    unsteady = "  logic [31:0] data;\n  assign out_data_o = data ^ 32'(!out_ready_i);\n\n  serial_port #("
    line = plant(folder / RTL, "  serial_port #(", unsteady) + 1
    [fault] = check_folder(folder, lasting_instance.settings, print)
    assert (fault.file, fault.line, fault.kind) == (folder / RTL, line, "handshake")
