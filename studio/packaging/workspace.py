"""What Cargo knows of the project."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
ICON = ROOT / "ui-assets" / "icon" / "loam.png"
PROGRAMS = ("loam", "loam-player")


def output_of(*command: str | Path, cwd: Path = ROOT) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


@dataclass(frozen=True)
class Workspace:
    host: str
    version: str
    target_folder: Path
    crates: dict[tuple[str, str], dict[str, Any]]

    @staticmethod
    def read() -> "Workspace":
        host = output_of("rustc", "--print", "host-tuple").strip()
        metadata = json.loads(output_of("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", host))
        crates = {(crate["name"], crate["version"]): crate for crate in metadata["packages"]}
        version = next(version for name, version in crates if name == "loam-studio")
        return Workspace(host, version, Path(metadata["target_directory"]), crates)

    def build(self) -> Path:
        """Builds the programs, and gives their folder."""
        subprocess.run(["cargo", "build", "--release", "--locked", "-p", "loam-studio"], cwd=ROOT, check=True)
        return self.target_folder / "release"

    def dependencies(self, root: str) -> list[dict[str, Any]]:
        """The crates from elsewhere whose code is in `root`, by name."""

        def tree(edges: str) -> set[tuple[str, str]]:
            lines = output_of("cargo", "tree", "--locked", "-p", root, "--edges", edges, "--prefix", "none")
            return {(name, version[1:]) for name, version, *_ in map(str.split, lines.splitlines())}

        # A -src crate is only a build dependency, but the C that it holds is linked in.
        bundled = {crate for crate in tree("normal,build") if crate[0].endswith("-src")}
        crates = (self.crates[crate] for crate in sorted(tree("normal,no-proc-macro") | bundled))
        return [crate for crate in crates if crate["source"]]
