"""An application bundle in a disk image."""

import plistlib
import struct
import subprocess
from pathlib import Path

from contents import copy_documents, copy_programs, write
from workspace import ICON, Workspace


def make(workspace: Workspace, binaries: Path, stage: Path, out: Path) -> list[Path]:
    bundle = stage / "Loam.app"
    contents = bundle / "Contents"
    copy_programs(binaries, contents / "MacOS")
    copy_documents(workspace, contents / "Resources" / "manual")
    picture = ICON.read_bytes()
    # An icon family with one member, a PNG of 256 pixels.
    header = struct.pack(">4sI4sI", b"icns", len(picture) + 16, b"ic08", len(picture) + 8)
    write(contents / "Resources" / "loam.icns", header + picture)
    # No document type is declared: Finder hands a file over by an event that the window library does not pass on.
    description = {
        "CFBundleExecutable": "loam",
        "CFBundleIconFile": "loam",
        "CFBundleIdentifier": "loam.studio",
        "CFBundleName": "Loam",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": workspace.version,
        "CFBundleVersion": workspace.version,
        "LSApplicationCategoryType": "public.app-category.developer-tools",
        "NSHighResolutionCapable": True,
    }
    write(contents / "Info.plist", plistlib.dumps(description))
    subprocess.run(["codesign", "--force", "--deep", "--sign", "-", bundle], check=True)
    (stage / "Applications").symlink_to("/Applications")
    path = out / f"loam-{workspace.version}-macos-{workspace.host.split('-')[0]}.dmg"
    subprocess.run(["hdiutil", "create", "-volname", "Loam", "-srcfolder", stage, "-format", "UDZO", path], check=True)
    return [path]
