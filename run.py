"""Install everything into .venv, then open the first tutorial or run the tests.

python run.py            open Orange on the first tutorial
python run.py test       run the tests; further arguments go to pytest
python run.py install    only install
python run.py build      write the wheel and the source archive to dist/
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "constraints.txt"
TUTORIAL = ROOT / "tutorials" / "10-first-steps.ows"
# A file's tests stay in one process, so that its fixtures are built once.
IN_PARALLEL = ["--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"]

# What Qt's wheels need from a Debian or Ubuntu system.
QT_LIBRARIES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libnss3 libasound2 libfontconfig1 "
    "libxkbcommon-x11-0 libxkbfile1 libxcomposite1 libxdamage1 libxrandr2 libxtst6 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xinerama0 libxcb-image0 "
    "libxcb-render-util0 fonts-dejavu-core fonts-symbola"
)


def run(*command: str | Path) -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit(f"This step failed: {' '.join(map(str, command))}")


def install_system_libraries() -> None:
    if sys.platform != "linux":
        return
    if not shutil.which("apt-get"):
        print(f"If Qt does not start, install your system's equivalents of: {QT_LIBRARIES}")
        return
    # "satisfy" accepts a renamed package that provides the old name, such as libasound2t64.
    satisfy = ["apt-get", "satisfy", "--yes", "--no-install-recommends"]
    satisfy.append(QT_LIBRARIES.replace(" ", ", "))
    trial = subprocess.run([*satisfy, "--simulate"], capture_output=True, text=True)
    if trial.returncode or "\nInst " in trial.stdout:
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        run(*as_root, "apt-get", "update")
        run(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", *satisfy)


def install() -> None:
    stamp = VENV / "installed-from"
    wanted = (ROOT / "setup.py").read_bytes() + CONSTRAINTS.read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    install_system_libraries()
    run(sys.executable, "-m", "venv", VENV)
    run(PYTHON, "-m", "pip", "install", "--constraint", CONSTRAINTS, "--editable", ".[qt,dev]")
    stamp.write_bytes(wanted)


def build() -> None:
    """Build in an environment of its own, so that it needs neither Orange nor Qt."""
    with tempfile.TemporaryDirectory() as folder:
        python = Path(folder) / PYTHON.relative_to(VENV)
        run(sys.executable, "-m", "venv", folder)
        run(python, "-m", "pip", "install", "--quiet", "build")
        run(python, "-m", "build")


def test(*arguments: str) -> None:
    # The tests already use every core, so threads in the numeric libraries would only compete.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    run(PYTHON, "-m", "pytest", *IN_PARALLEL, *arguments)


def main(action: str = "open", *arguments: str) -> None:
    if action not in ("open", "test", "install", "build"):
        sys.exit(__doc__)
    if action == "build":
        build()
        return
    if sys.version_info < (3, 11):
        sys.exit("This installs Orange 3.40, which needs Python 3.11 or newer.")
    install()
    if action == "test":
        test(*arguments)
    elif action == "open":
        run(PYTHON, "-m", "Orange.canvas", "--no-welcome", TUTORIAL)


if __name__ == "__main__":
    main(*sys.argv[1:])
