"""A .tar.gz that unpacks anywhere, and a .deb of the same files."""

import os
import platform
import shutil
import subprocess
import tarfile
from pathlib import Path

from contents import copy_documents, copy_programs, is_elf, write
from workspace import HERE, ICON, Workspace, output_of

COMPLETIONS = {
    "bash": "bash-completion/completions/loam",
    "fish": "fish/vendor_completions.d/loam.fish",
    "zsh": "zsh/vendor-completions/_loam",
}
# These are opened at run time, so the binaries do not name them.
LOADED_LIBRARIES = ["libvulkan1", "libx11-6", "libx11-xcb1", "libxcursor1", "libxi6", "libxkbcommon-x11-0"]


def make(workspace: Workspace, binaries: Path, stage: Path, out: Path) -> list[Path]:
    prefix = stage / "root" / "usr"
    lay_out(workspace, binaries, prefix)
    packages = [make_archive(workspace, prefix, out)]
    if shutil.which("dpkg-deb"):
        packages.append(make_deb(workspace, prefix, out))
    return packages


def lay_out(workspace: Workspace, binaries: Path, prefix: Path) -> None:
    share = prefix / "share"
    copy_programs(binaries, prefix / "bin")
    copy_documents(workspace, share / "doc" / "loam")
    files = {
        "applications/loam.desktop": HERE / "loam.desktop",
        "mime/packages/loam.xml": HERE / "mime.xml",
        "icons/hicolor/256x256/apps/loam.png": ICON,
        "icons/hicolor/scalable/apps/loam.svg": ICON.with_suffix(".svg"),
    }
    for place, source in files.items():
        write(share / place, source.read_bytes())
    for shell, place in COMPLETIONS.items():
        write(share / place, output_of(prefix / "bin" / "loam", "completions", shell))
    for path in [prefix.parent, *prefix.parent.rglob("*")]:
        path.chmod(0o755 if path.is_dir() or path.parent.name == "bin" else 0o644)


def make_archive(workspace: Workspace, prefix: Path, out: Path) -> Path:
    def as_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
        return entry

    name = f"loam-{workspace.version}-linux-{platform.machine()}"
    path = out / f"{name}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(prefix, name, filter=as_root)
    return path


def make_deb(workspace: Workspace, prefix: Path, out: Path) -> Path:
    root = prefix.parent
    (prefix / "share/doc/loam/LICENSE").rename(prefix / "share/doc/loam/copyright")
    architecture = output_of("dpkg", "--print-architecture").strip()
    fields = {
        "Package": "loam",
        "Version": workspace.version.replace("-", "~"),
        "Architecture": architecture,
        "Maintainer": os.environ.get("LOAM_MAINTAINER", "The Loam project <loam@example.invalid>"),
        "Installed-Size": sum(path.stat().st_size for path in prefix.rglob("*") if path.is_file()) // 1024,
        "Depends": ", ".join(linked_libraries(prefix) + LOADED_LIBRARIES),
        "Recommends": "mesa-vulkan-drivers | vulkan-icd, libwayland-client0, git, git-lfs",
        "Suggests": "fonts-noto-cjk",
        "Section": "devel",
        "Priority": "optional",
        "Description": "3D level editor with Lua scripting\n"
        " Loam keeps a project in one file, saves every edit as it is made, reloads\n"
        " scripts into the running game, and builds games that run on their own.",
    }
    write(root / "DEBIAN" / "control", "".join(f"{name}: {value}\n" for name, value in fields.items()))
    (root / "DEBIAN").chmod(0o755)
    path = out / f"loam_{fields['Version']}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "--build", root, path], check=True, stdout=subprocess.DEVNULL)
    return path


def linked_libraries(prefix: Path) -> list[str]:
    programs = list(filter(is_elf, sorted((prefix / "bin").iterdir())))
    if not programs:
        return []
    # It runs only in what looks like a source package.
    stage = prefix.parent.parent
    write(stage / "debian" / "control", "")
    return output_of("dpkg-shlibdeps", "-O", *programs, cwd=stage).strip().removeprefix("shlibs:Depends=").split(", ")
