"""Gets Chromium and GHDL for the tests, unless they are on PATH. With `--slow`, Firefox, geckodriver and nginx too.

Root gets Debian's. Anyone else gets Playwright's Chromium, and the tests of VHDL and of Firefox are skipped.
The other two are conda-forge's: Debian has no geckodriver, and its nginx would start a server of its own.
"""

import os
import shutil
import subprocess
import sys

from benchmarks.cluster import programs

FIREFOX = "firefox-esr"
VERSIONS = {"nginx": "1.31.1", "geckodriver": "0.37.1"}


def from_conda(program):
    """Its path, or None where it cannot be had."""
    try:
        return shutil.which(program, path=programs(f"{program}=={VERSIONS[program]}"))
    except Exception as error:  # The solver's and the downloader's errors have no common class.
        print(f"{program} cannot be installed: {error}", file=sys.stderr)
        return None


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


if __name__ == "__main__":
    main(slow="--slow" in sys.argv)
