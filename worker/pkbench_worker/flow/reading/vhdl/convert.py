"""Turns each VHDL entity that Verilog instantiates, the top one included, into a Verilog module."""

import contextlib
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pkbench_core.fingerprints.python import code_of
from pkbench_core.records.stage_errors import StageFailedError
from pkbench_core.rtl import vhdl
from pkbench_core.rtl.files import VERILOG, SourceFile, contents
from pkbench_core.rtl.reading import Converted, Reading
from pkbench_core.rtl.verilog import outline
from pkbench_worker.flow.reading.refusals import latch, rivalry
from pkbench_worker.flow.reading.vhdl import ghdl, tap
from pkbench_worker.flow.reading.vhdl import uses as finder
from pkbench_worker.flow.reading.vhdl.libraries import files_for, in_one_library
from pkbench_worker.flow.reading.vhdl.losses import AS_WRITTEN, refuse_losses
from pkbench_worker.flow.reading.vhdl.mending import mended
from pkbench_worker.flow.reading.vhdl.module import Variant, module_for, stub
from pkbench_worker.flow.reading.vhdl.repair import repaired
from pkbench_worker.flow.reading.vhdl.units import rivals_in_vhdl
from pkbench_worker.flow.reading.vhdl.uses import USES, Use, Uses, Value
from pkbench_worker.flow.steps.runner import Runner
from pkbench_worker.flow.steps.step import Step

MAX_VARIANTS = 256
_NEWEST, _OLDEST = "08", "93c"
_ITS_OWN_FAULT = re.compile(
    r"GHDL Bug occurred|unhandled|cannot handle|not (?:yet )?(?:handled|supported)|not constant"
)
_LATCH = re.compile(r'(\S+:\d+):\d+:.* latch infer+ed for net "(.*?)"')
_LATER_KEYWORD = re.compile(
    r"^(?:(?!--).)*\b(assume|context|cover|default|force|parameter|property|protected|release|restrict|sequence|strong)\b",
    re.IGNORECASE,
)


def with_vhdl_converted(runner: Runner, reading: Reading, top: str, *, record: bool) -> Reading:
    if not any(file.type == "vhdl" for file in reading.files):
        return reading
    runner.toolchain.version("ghdl")
    conversion, made = _Conversion(runner, reading, record), None
    # Converted VHDL may instantiate more Verilog, and that more VHDL.
    while made != conversion.modules:
        made = dict(conversion.modules)
        conversion.convert(top)
    return replace(conversion.reading(made), conversions=tuple(conversion.converted.values()))


class _Conversion:
    def __init__(self, runner: Runner, reading: Reading, record: bool) -> None:
        self._runner, self._reading, self._record = runner, reading, record
        self._vhdl = in_one_library([file for file in reading.files if file.type == "vhdl"])
        verilog = [file for file in reading.files if file.type in VERILOG]
        self._verilog = sorted({name for file in verilog for name in outline(file.content).modules})
        words = sorted({word.decode() for file in verilog for word in re.findall(rb"\w+", file.content)})
        entities = {name: each for file in self._vhdl for name, each in vhdl.outline(file.content).entities.items()}
        self._entities = {
            word: entities[word.lower()] for word in words if word.lower() in entities and word not in self._verilog
        }
        self._stubs = {name: stub(name, entity, words) for name, entity in self._entities.items()}
        self._uses: dict[str, list[Use]] = {}
        self._variants: dict[tuple[str, ...], Variant] = {}
        self.converted: dict[tuple[str, ...], Converted] = {}
        self._standard = _NEWEST
        self.modules: dict[str, str] = {}

    def reading(self, modules: Mapping[str, str]) -> Reading:
        return self._reading.plus(
            *(SourceFile(f"generated/{name}.sv", text.encode()) for name, text in modules.items())
        )

    def convert(self, top: str) -> None:
        for use in self._find_uses(top):
            if use not in (known := self._uses.setdefault(use.module, [])):
                known.append(use)
        for name, uses in self._uses.items():
            for rivals in rivals_in_vhdl(self._vhdl, name):
                raise rivalry(rivals)
            distinct = {tuple(use.parameters.items()): use.parameters for use in uses}.values()
            variants = [self._variant(name, parameters) for parameters in distinct]
            self.modules[name] = module_for(self._stubs[name], self._entities[name], uses, variants, self._verilog)

    def _find_uses(self, top: str) -> list[Use]:
        reading = self.reading({name: f"{head};\nendmodule\n" for name, head in self._stubs.items()} | self.modules)
        arguments = [*self._stubs, "--", *reading.slang_options, "-DSYNTHESIS", "--top", top, *reading.arguments]
        step = Step(
            name="vhdl-uses",
            time_limit="simulate",
            tools=(),
            files=reading.sources,
            commands=[["python", "-m", finder.__name__, *arguments]],
            products={USES: None},
            depends_on={"code": code_of(finder.__name__).digest},
        )
        return Uses.model_validate_json(self._runner.read(self._runner.run(step, record=False).products[USES])).root

    def _variant(self, name: str, parameters: Mapping[str, Value]) -> Variant:
        types = self._entities[name].generics
        key = (name, *(f"-g{each}={_as_vhdl(value, types[each.lower()])}" for each, value in parameters.items()))
        if key not in self._variants:
            if len(self._variants) == MAX_VARIANTS:
                raise StageFailedError("tool_error", f"Verilog uses VHDL with over {MAX_VARIANTS} sets of generics.")
            made = self._variants[key] = Variant(parameters, self._in_verilog(key), f"{name}_{len(self._variants)}")
            ports = made.ports("input"), made.ports("output")
            self.converted[key] = Converted(name, made.key, self._standard, key[1:], *ports, made.foreign)
        return replace(self._variants[key], parameters=parameters)

    def _in_verilog(self, key: tuple[str, ...]) -> str:
        files = files_for(key[0], self._vhdl)
        try:
            verilog, netlist = self._ghdl(key, tried := mended(files))
        except StageFailedError as error:
            if error.failure.kind != "tool_error":
                raise
            verilog, netlist, tried = self._otherwise(key, files)
        refuse_losses(netlist, lambda: self._ghdl(key, tried, as_written=True)[0], tried, ghdl.advice(self._runner))
        return tap.watching_collisions(repaired(verilog, netlist, is_old=ghdl.is_old(self._runner)), tried)

    def _otherwise(self, key: tuple[str, ...], files: list[SourceFile]) -> tuple[str, str, list[SourceFile]]:
        """The source as it is, whose errors are the ones to report; or else as VHDL-93."""
        try:
            try:
                verilog, netlist = self._ghdl(key, files)
            except StageFailedError as error:
                verilog, netlist = self._as_oldest(key, files, error)
                with contextlib.suppress(StageFailedError):
                    verilog, netlist = self._ghdl(key, better := mended(files))
                    files = better
        except StageFailedError as error:
            if found := _LATCH.search(error.failure.message):
                raise latch(f"{found[1]}: {found[2].rpartition('.')[2]}") from error
            advice = ghdl.advice(self._runner) if _ITS_OWN_FAULT.search(error.failure.message) else ""
            raise StageFailedError(error.failure.kind, error.failure.message + advice) from error
        return verilog, netlist, files

    def _as_oldest(self, key: tuple[str, ...], files: list[SourceFile], newest: StageFailedError) -> list[str]:
        """VHDL-93 may take later keywords for names. Its own error counts only if it got past such a name."""
        if self._standard == _OLDEST or newest.failure.kind != "tool_error":
            raise newest
        logs, self._standard = dict(self._runner.outcome.artifacts), _OLDEST
        try:
            return self._ghdl(key, files)
        except StageFailedError as oldest:
            stumbled = self._cited(newest)
            if _LATER_KEYWORD.search(stumbled) and self._cited(oldest) != stumbled:
                raise
            self._runner.outcome.artifacts |= logs
            raise newest from None

    def _cited(self, error: StageFailedError) -> str:
        """The line of source."""
        place = re.search(r"(\S+):(\d+):\d+:", error.failure.message)
        lines = contents(self._vhdl).get(place[1], b"").splitlines() if place else []
        return b"".join(lines[int(place[2]) - 1 : int(place[2])]).decode("latin-1") if place else ""

    def _ghdl(self, key: tuple[str, ...], sources: list[SourceFile], *, as_written: bool = False) -> list[str]:
        """Its netlist in Verilog and in VHDL; or, ``as_written``, in VHDL alone."""
        entity, *generics = key
        forms = ("raw-vhdl",) if as_written else ("verilog", "raw-vhdl")
        files, options = contents(sources), [*generics, *AS_WRITTEN * as_written]
        step = Step(
            name=f"ghdl-{len(self._variants) + 1}{'-as-written' * as_written}",
            time_limit="simulate",
            tools=("ghdl",),
            files=files | self._reading.data,
            commands=[
                ghdl.synthesizing(self._standard, [*options, f"--out={form}"], list(files), entity) for form in forms
            ],
            products={},
        )
        log = self._runner.lines(self._runner.run(step, record=self._record and not as_written).log)
        return [_printed(log) for _ in forms]


def _printed(log: Iterator[str]) -> str:
    """The netlist that the next command printed, after its warnings."""
    netlist = itertools.dropwhile(lambda line: not line.startswith(("module ", "library ")), log)
    return "".join(itertools.takewhile(lambda line: not line.startswith("$ ghdl"), netlist))


def _as_vhdl(value: Value, kind: str) -> str:
    is_vector = re.match(r"(\w+_vector|signed|unsigned)\b", kind)
    bounds = re.search(r"\( (\d+) (?:downto|to) (\d+) \)", kind)
    bits = abs(int(bounds[1]) - int(bounds[2])) + 1 if bounds else value.bits
    # GHDL reads a text as the type's own literal, or refuses it. A vector with room for its bytes takes those.
    if kind.startswith("string") or (value.is_text and not (is_vector and bounds and bits >= value.bits)):
        return (value.number % (1 << value.bits)).to_bytes(-(-value.bits // 8)).lstrip(b"\0").decode(errors="replace")
    if kind == "boolean":
        return "true" if value.number else "false"
    if kind in ("std_logic", "std_ulogic", "bit"):
        return f"'{value.number & 1}'"
    return f"{value.number % 2**bits:0{bits}b}" if is_vector else str(value.number)
