"""A small design's files, and archives of them."""

import io
import tarfile
import zipfile

MANIFEST = """\
name = "mine"
parameters.bits = { min = 8, max = 32, help = "" }
sets.w32 = { bits = 32 }

[operations.apply]
number = 1
input.x = { size = "bits" }
output.y = { size = "bits" }
vectors = "apply.rsp"

[operations.apply.architectures.only]
top = "core"
sources = ["rtl/*.v"]
"""
FILES = {
    "apply.rsp": b"x = 1\r\ny = 2\r\n",
    "manifest.toml": MANIFEST.encode(),
    "rtl/core.v": b"module core;\r\nendmodule\r\n",
    "rtl/prüfung.txt": b"",
}
MINE = {"scheme": "mine", "operation": "apply"}

IGNORING = {
    ".gitignore": b"*.env\n*.key\n*.json\n*.rsp\n*.py\n*.c\ngen/\ntables/\n",
    "rtl/.gitignore": b"*.v\n*.vh\n!public.key\n",
    ".pkbenchignore": b"!forced.env\n",
}
_KEYS = """\
include_dirs = ["gen"]
defines.ROM = '"gen/rom${bits}.hex"'
firmware.sources = ["*.c"]
"""
_MODEL = b"""\
from pathlib import Path
from .gen.constants import Q
TABLES = [Path(__file__).parent / "tables" / f"{name}.json" for name in "ab"]
REGISTERS = [f"d{number}" for number in range(4)]
"""
USED = {
    "manifest.toml": (MANIFEST + _KEYS).encode(),
    "rtl/core.v": b'`include "outer.vh"\nmodule core;\n  initial $readmemh(`ROM, rom);\nendmodule\n',
    "rtl/outer.vh": b'`include "inner.vh"\n',
    "gen/inner.vh": b"// generated\n",
    "model.py": _MODEL,
    "gen/constants.py": b'Q = open("modulus.json")\n',
    "gate.toml": b'[[jobs]]\nvectors = "suite.rsp"\n',
    **dict.fromkeys(["apply.rsp", "suite.rsp", "main.c", "gen/rom32.hex", "modulus.json", "tables/a.json"], b"1"),
    **dict.fromkeys(["forced.env", "rtl/public.key"], b"1"),
}
"""With IGNORING's rules, nearly all of them are ignored."""
UNUSED = {
    "deploy.py": b'open("deploy.env")  # secret\n',
    **dict.fromkeys(
        ["deploy.env", "rtl/a.key", "rtl/old.vh", "gen/token.txt", "account.json", "tables/b.key"], b"secret"
    ),
}


def edited(old, new):
    assert old in MANIFEST
    return FILES | {"manifest.toml": MANIFEST.replace(old, new).encode()}


def under(top, files=FILES):
    return {f"{top}/{path}": content for path, content in files.items()}


def zipped(files, links=()):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
        for path in links:
            link = zipfile.ZipInfo(path)
            link.external_attr = 0o120777 << 16
            archive.writestr(link, "manifest.toml")
    return buffer.getvalue()


def tarred(files, mode="w:gz", special=None):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        if special:
            member = tarfile.TarInfo("rtl/odd.v")
            member.type, member.linkname = special, "manifest.toml"
            archive.addfile(member)
    return buffer.getvalue()


def written(folder, files=FILES):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
