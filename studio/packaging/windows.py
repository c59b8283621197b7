"""An installer, made by NSIS."""

import shutil
import struct
import subprocess
from pathlib import Path

from contents import copy_documents, copy_programs, write
from workspace import HERE, ICON, Workspace


def make(workspace: Workspace, binaries: Path, stage: Path, out: Path) -> list[Path]:
    copy_programs(binaries, stage)
    copy_documents(workspace, stage / "manual")
    picture = ICON.read_bytes()
    # An icon file with one entry, a PNG. A size of 0 stands for 256.
    write(stage / "loam.ico", struct.pack("<3H4B2H2I", 0, 1, 1, 0, 0, 0, 0, 1, 32, len(picture), 22) + picture)
    path = out / f"loam-{workspace.version}-windows-{workspace.host.split('-')[0]}-setup.exe"
    makensis = shutil.which("makensis") or "C:/Program Files (x86)/NSIS/makensis.exe"
    defines = [f"-DVERSION={workspace.version}", f"-DSTAGE={stage}", f"-DOUT={path}"]
    subprocess.run([makensis, "-V2", "-WX", *defines, HERE / "installer.nsi"], check=True)
    return [path]
