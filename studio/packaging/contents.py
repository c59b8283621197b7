"""What every package holds."""

import shutil
import subprocess
import sys
from pathlib import Path

from notices import notices
from workspace import PROGRAMS, ROOT, Workspace

SUFFIX = ".exe" if sys.platform == "win32" else ""


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def copy_programs(binaries: Path, folder: Path) -> None:
    """The two stay side by side, which is how `loam build` finds the player."""
    for program in PROGRAMS:
        copy = folder / (program + SUFFIX)
        write(copy, (binaries / copy.name).read_bytes())
        copy.chmod(0o755)
        if is_elf(copy):
            subprocess.run(["strip", copy], check=True)


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def copy_documents(workspace: Workspace, folder: Path) -> None:
    shutil.copytree(ROOT / "docs", folder / "docs", copy_function=shutil.copyfile)
    for name in ("README.md", "LICENSE"):
        shutil.copyfile(ROOT / name, folder / name)
    everything = workspace.dependencies("loam-studio")
    write(folder / "THIRD-PARTY.txt", notices("Loam", everything, everything))
    # The player's binary adds an allocator to its library.
    allocator = [crate for crate in everything if "mimalloc" in crate["name"]]
    player = workspace.dependencies("loam-player")
    player += [crate for crate in allocator if crate not in player]
    own = f"This game runs on Loam's player.\n\n{(ROOT / 'LICENSE').read_text(encoding='utf-8')}\n"
    write(folder / "PLAYER-NOTICES.txt", own + notices("The player", player, everything))
