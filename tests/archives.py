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
