"""The four standard buses, against slaves that are not ours: registers that PeakRDL-etana generates."""

import re

import pytest
from peakrdl_etana import RegblockExporter
from peakrdl_etana.cpuif import ahb, apb4, axi4lite, wishbone
from peakrdl_etana.udps import ALL_UDPS
from systemrdl import RDLCompiler

from tests.support.instances import run_job
from tests.support.own_ports import OWN, model_of, own_ports

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("foreign slaves")]

REGISTERS = "addrmap registers { reg { field { sw = rw; hw = na; } value[32]; } x[4]; };"
SLAVES = {
    "axi4-lite": (axi4lite.AXI4Lite_Cpuif_flattened, 'prefix = "s_axil_"'),
    "apb": (apb4.APB4_Cpuif_flattened, 'prefix = "s_apb_"'),
    # Its `ahblite` breaks the standard: it loses an address phase that ends together with a data phase.
    "ahb-lite": (ahb.AHB_Cpuif_flattened, 'prefix = "s_ahb_"'),
    "wishbone": (wishbone.Wishbone_Cpuif_flattened, 'prefix = "wb_", dat_i = "wb_odat", dat_o = "wb_idat"'),
}


@pytest.fixture(scope="module")
def rtl(tmp_path_factory):
    """With a top that has the ports of them all, so that one simulator serves."""
    folder, compiler = tmp_path_factory.mktemp("registers"), RDLCompiler()
    for extension in ALL_UDPS:
        compiler.register_udp(extension)
    (folder / "registers.rdl").write_text(REGISTERS)
    compiler.compile_file(folder / "registers.rdl")
    root, names = compiler.elaborate(), [f"slave_{place}" for place in range(len(SLAVES))]
    for name, (bus, _) in zip(names, SLAVES.values(), strict=True):
        late = bus is not ahb.AHB_Cpuif_flattened  # That one would answer a read twice.
        RegblockExporter().export(root, str(folder), cpuif_cls=bus, module_name=name, retime_read_response=late)
    files = {f"{name}.sv": (folder / f"{name}.sv").read_text() for name in names}
    ports = dict.fromkeys(re.findall(r"^\s*((?:input|output) [^,\n]+)", "".join(files.values()), re.MULTILINE))
    instances = "".join(f"{name} u_{name} (.*);\n" for name in names)
    return files | {"all_slaves.sv": f"module all_slaves ({', '.join(ports)});\n{instances}endmodule\n"}


@pytest.mark.parametrize("kind", SLAVES)
def test_words_come_back_from_where_they_were_written(lasting_instance, tmp_path, rtl, kind):
    interface = f"""clock = "clk"
reset = "rst"
buses.bus = {{ kind = "{kind}", {SLAVES[kind][1]} }}
steps = [
  {{ write = "x", to = "bus", at = 0 }},
  {{ write = 5, to = "bus", at = 12 }},
  {{ wait = "bus", at = 12, is = 5 }},
  {{ read = "y", from = "bus", at = 4 }},
]"""
    fields = "input.x = { size = 128 }\noutput.y = { size = 96 }"
    model = model_of("random.getrandbits(128)", "5 << 64 | (x >> 32) % 2**64")
    instance = own_ports(lasting_instance, tmp_path, interface, fields, model, rtl=rtl, top="all_slaves")
    job = run_job(instance, **OWN, until="simulate", device="ice40-hx8k")
    assert (job.failure, job.simulation.passed) == (None, 8)
