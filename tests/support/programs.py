"""Gets Chromium and GHDL unless they are on PATH; with `--slow`, also GHDL 5, Firefox, geckodriver, nginx.

Root gets Debian's. Anyone else gets Playwright's Chromium, and the tests of VHDL and of Firefox are skipped.
The last two are conda-forge's: Debian has no geckodriver, and its nginx would start a server of its own.
"""

import os
import shlex
import shutil
import subprocess
import sys

from benchmarks.cluster import programs
from pkbench_core.settings import Settings

FIREFOX = "firefox-esr"
GHDL_ROOT = Settings().toolchain / "ghdl-trixie"
VERSIONS = {"nginx": "1.31.1", "geckodriver": "0.37.1"}


def from_conda(program):
    """Its path, or None where it cannot be had."""
    try:
        return shutil.which(program, path=programs(f"{program}=={VERSIONS[program]}"))
    except Exception as error:  # The solver's and the downloader's errors have no common class.
        print(f"{program} cannot be installed: {error}", file=sys.stderr)
        return None


def current_ghdl():
    """A program that runs Debian 13's GHDL 5 on any Linux, or None until `--slow` has fetched that."""
    program = GHDL_ROOT / "usr/bin/ghdl-anywhere"
    return program if program.exists() else None


def fetch_current_ghdl():
    """It is only unpacked, and runs through its own loader, so the system's own GHDL and libraries stay as they are."""
    shutil.rmtree(GHDL_ROOT, ignore_errors=True)
    GHDL_ROOT.parent.mkdir(parents=True, exist_ok=True)
    unpack = ["mmdebstrap", "--quiet", "--variant=extract", "--mode=chrootless", "--include=ghdl-mcode", "trixie"]
    subprocess.run([*unpack, GHDL_ROOT], check=True)
    root, (loader,) = shlex.quote(str(GHDL_ROOT)), GHDL_ROOT.glob("usr/lib/*-linux-gnu/ld-linux*")
    loading = shlex.join([str(loader), "--library-path", str(loader.parent)])
    program = GHDL_ROOT / "usr/bin/ghdl-anywhere"
    script = f'GHDL_PREFIX={root}/usr/lib/ghdl/mcode/vhdl exec {loading} {root}/usr/bin/ghdl-mcode "$@"'
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)


def apt_install(packages, *, check):
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages]
    subprocess.run(["apt-get", "update", "-qq"], check=check)
    subprocess.run(install, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, check=check)


def main(*, slow):
    has_apt = os.geteuid() == 0 and shutil.which("apt-get")
    missing = [program for program in ("chromium", "ghdl") if not shutil.which(program)]
    if missing and has_apt:
        apt_install([*missing, "fonts-dejavu-core"], check=True)
    elif "chromium" in missing:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    if slow:
        for program in VERSIONS:
            from_conda(program)
        if has_apt and not shutil.which(FIREFOX):
            apt_install([FIREFOX], check=False)  # Ubuntu has no such package.
        if has_apt and not current_ghdl():
            apt_install(["mmdebstrap", "debian-archive-keyring"], check=True)
            fetch_current_ghdl()


if __name__ == "__main__":
    main(slow="--slow" in sys.argv)
