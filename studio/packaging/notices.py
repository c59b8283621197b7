"""Third-party licence notices, from the files that each crate was published with."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

NOTICE_NAME = re.compile(r"(^|[-_.])(licen[cs]e|copying|copyright|notice|unlicense|ofl|ufl)([-_.]|$)", re.IGNORECASE)
NOT_SHIPPED = {"tests", "test", "examples", "benches", "docs", "contrib"}
CODE = {".rs", ".c", ".h", ".cpp", ".py", ".sh", ".toml", ".json"}
RULE = "=" * 100

# A crate that was published without its licence borrows the standard text from one that has it.
STANDARD_OPENINGS = {
    "Apache-2.0": "Apache License",
    "MIT": "Permission is hereby granted, free of charge",
    "MPL-2.0": "Mozilla Public License Version 2.0",
    "CC0-1.0": "Creative Commons Legal Code",
}
# Work under the MIT licence that a crate embeds with no licence file for it.
EMBEDDED = {
    "meshopt": ("meshoptimizer", "Copyright (c) 2016-2026 Arseny Kapoulkine"),
    "egui-phosphor": ("Phosphor icons", "Copyright (c) Phosphor Icons"),
}


def notices(program: str, crates: list[dict[str, Any]], all_crates: list[dict[str, Any]]) -> str:
    users: dict[str, list[str]] = defaultdict(list)
    index = []
    for crate in crates:
        name = f"{crate['name']} {crate['version']}"
        authors = ", ".join(re.sub(r"\s*<.*", "", author) for author in crate["authors"])
        index.append(f"{name}: {crate['license'] or 'see its text'}" + (f"; by {authors}" if authors else ""))
        for text in dict.fromkeys(texts_of(crate) or [standard_text(name, crate["license"] or "", all_crates)]):
            users[text].append(name)
        if crate["name"] in EMBEDDED:
            work, holder = EMBEDDED[crate["name"]]
            users[f"{holder}\n\n{standard_text(work, 'MIT', all_crates)}"].append(f"{work}, in {name}")
    heading = (
        f"{program} holds the work of others, which is listed here with its licences.\n"
        "The source of each crate, unchanged, is at https://crates.io/crates/NAME/VERSION.\n"
        "It also holds Rust's standard library (MIT OR Apache-2.0).\n"
    )
    sections = [f"{RULE}\n{', '.join(names)}\n{RULE}\n\n{text}\n" for text, names in users.items()]
    return "\n".join([heading, *index, "", *sections])


def texts_of(crate: dict[str, Any]) -> list[str]:
    folder = Path(crate["manifest_path"]).parent

    def is_notice(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        is_font_notice = path.suffix == ".txt" and "fonts" in parts
        is_named_so = any(NOTICE_NAME.search(part) for part in parts) and path.suffix not in CODE
        return (is_named_so or is_font_notice) and NOT_SHIPPED.isdisjoint(parts) and path.is_file()

    files = sorted(filter(is_notice, folder.rglob("*")))
    texts = (file.read_text(encoding="utf-8", errors="replace").strip() for file in files)
    # What was a symbolic link in a crate's repository can be published as a file that holds only the path.
    return [text for text in texts if " " in text]


def standard_text(work: str, licences: str, all_crates: list[dict[str, Any]]) -> str:
    choices = re.split(r" OR |\s*/\s*", licences)
    for licence, opening in STANDARD_OPENINGS.items():
        if licence in choices:
            texts = (text for other in all_crates for text in texts_of(other))
            if text := next((text for text in texts if text.startswith(opening)), None):
                return text
    raise SystemExit(f"package: {work} has no text for its licence, {licences}")
