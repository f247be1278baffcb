"""Gets Chromium and GHDL for the tests, unless they are on PATH.

Root gets Debian's. Anyone else gets Playwright's Chromium, and the tests of VHDL are skipped.
"""

import os
import shutil
import subprocess
import sys

missing = [program for program in ("chromium", "ghdl") if not shutil.which(program)]
if missing and os.geteuid() == 0 and shutil.which("apt-get"):
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing]
    subprocess.run([*install, "fonts-dejavu-core"], env=environment, check=True)
elif "chromium" in missing:
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
