"""Writes a netlist as a program for hdl/lib/replay.

python -m pkbench_worker.flow.synthesis.lowering FAMILY NETLIST PROGRAM
"""

import json
import sys
from pathlib import Path

from pkbench_core.netlist.errors import NotModelledError
from pkbench_core.netlist.memory import memory
from pkbench_core.netlist.program import write_program
from pkbench_core.targets.families import FAMILIES

if __name__ == "__main__":
    family, netlist, program = sys.argv[1:]
    top = json.loads(Path(netlist).read_bytes())["modules"]["shell"]
    try:
        write_program(top, {**FAMILIES[family].cell_models, "$mem_v2": memory}, Path(program))
    except NotModelledError as error:
        sys.exit(f"error: {error}")
