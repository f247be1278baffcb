"""`pkbench check` gives the file and line of a fault that was planted in a new scheme."""

import json
import subprocess

import pytest

from pkbench_core.designs.scaffold import scaffold
from pkbench_worker.check.folder import check_folder
from tests.support.processes import PKBENCH, environment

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


@pytest.mark.slow
def test_a_broken_handshake_is_found_with_neither_model_nor_vectors(lasting_instance, folder):
    (folder / "model.py").unlink()
    plant(folder / RTL, "      .*,", "      .*,\n      .out_data_o(data),")
    unsteady = "  logic [31:0] data;\n  assign out_data_o = data ^ 32'(!out_ready_i);\n\n  serial_port #("
    line = plant(folder / RTL, "  serial_port #(", unsteady) + 1
    [fault] = check_folder(folder, lasting_instance.settings, print)
    assert (fault.file, fault.line, fault.kind) == (folder / RTL, line, "handshake")


@pytest.mark.slow
def test_style_fails_only_a_strict_check(lasting_instance, folder):
    line = plant(folder / RTL, "  // The sum is", "  logic never_used;\n  // The sum is")

    def check(*options):
        command = [*PKBENCH, "check", folder, "--json", *options]
        ended = subprocess.run(command, env=environment(lasting_instance.settings.home), capture_output=True, text=True)
        return ended.returncode, [fault["line"] for fault in json.loads(ended.stdout)], "1 warning" in ended.stderr

    assert check() == (0, [], True)
    assert check("--strict") == (1, [line], False)


@pytest.mark.slow
def test_a_port_of_another_width_is_no_matter_of_style(lasting_instance, folder):
    plant(folder / RTL, "input  logic        in_last_i", "input  logic [1:0]  in_last_i")
    plant(folder / RTL, "      .*,", "      .*,\n      .in_last_i(in_last_i[0]),")
    faults = [fault for fault in check_folder(folder, lasting_instance.settings, print) if not fault.style]
    assert "in_last_i" in faults[0].message
