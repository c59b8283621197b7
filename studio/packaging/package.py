"""Makes Loam's packages for the system that it runs on, and prints their paths."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import linux
import macos
import windows
from workspace import Workspace


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("--out", type=Path, metavar="DIR", help="where they go [default: target/package]")
    parser.add_argument("--binaries", type=Path, metavar="DIR", help="take the programs from here, and build nothing")
    arguments = parser.parse_args()

    workspace = Workspace.read()
    binaries = (arguments.binaries or workspace.build()).resolve()
    out = (arguments.out or workspace.target_folder / "package").resolve()
    out.mkdir(parents=True, exist_ok=True)
    make = {"win32": windows.make, "darwin": macos.make}.get(sys.platform, linux.make)
    # A package takes its name only when all are whole.
    with tempfile.TemporaryDirectory() as stage, tempfile.TemporaryDirectory(dir=out) as unfinished:
        for package in make(workspace, binaries, Path(stage), Path(unfinished)):
            print(package.replace(out / package.name))


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"package: {error}")
