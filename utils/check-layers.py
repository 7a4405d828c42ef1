#!/usr/bin/env python3
"""Fails on an include that goes against the layers, or loops between rooms.

A layer is a folder of lib/, with its public headers in include/phasetime/. A
room is a folder inside a layer; each file at a layer's top is a room by itself.

Usage: utils/check-layers.py [ROOT]
"""

import graphlib
import re
import sys
from pathlib import Path
from typing import Iterator, NamedTuple, Optional

TOOL = "utils/phasetime"

# What each layer may include. It may also include all that those may.
MAY_USE: dict[str, list[str]] = {
    "Host": [],
    "Profile": [],
    "Record": ["Host", "Profile"],
    "Report": ["Profile"],
    "Driver": ["Record", "Report"],
    "Adapters": ["Driver"],
    "Import": ["Profile"],
    "Compare": ["Report"],
    TOOL: ["Driver", "Import", "Compare"],
}
# Besides Host and the tool. The plugin's loader cannot link the C++ runtime.
MAY_CALL_SYSTEM = "lib/Adapters/Loader"
WITHOUT_LLVM = {"Host", "Profile", "Record"}

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]')
SYSTEM_HEADER = re.compile(
    r"(unistd|fcntl|poll|pthread|sched|dirent|dlfcn|windows|(sys|linux)/\w+)\.h"
)


class Place(NamedTuple):
    layer: str
    room: str


def usable(layer: str) -> set[str]:
    return {layer}.union(*(usable(lower) for lower in MAY_USE[layer]))


def place_of(path: str) -> Optional[Place]:
    """Returns where a file belongs, given its path from the root."""
    for layer in MAY_USE:
        folder = f"{layer}/" if layer == TOOL else f"lib/{layer}/"
        if path.startswith(folder):
            return Place(layer, folder + path.removeprefix(folder).split("/")[0])
        if path.startswith(f"include/phasetime/{layer}/"):
            return Place(layer, path)
    return None


def resolve(root: Path, source: Path, name: str) -> Optional[Place]:
    for folder in (source.parent, root / "lib", root / "include", root / TOOL):
        if (folder / name).is_file():
            return place_of((folder / name).resolve().relative_to(root).as_posix())
    return None


def includes(root: Path) -> Iterator[tuple[Path, int, str]]:
    for folder in ("include", "lib", TOOL):
        for source in sorted((root / folder).rglob("*")):
            if source.suffix in (".h", ".cpp", ".def"):
                lines = source.read_text(encoding="utf-8").splitlines()
                for number, line in enumerate(lines, 1):
                    if match := INCLUDE.match(line):
                        yield source, number, match[1]


def faults(root: Path) -> Iterator[str]:
    rooms: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for source, number, name in includes(root):
        path = source.relative_to(root).as_posix()
        here, there = place_of(path), resolve(root, source, name)
        if not here:
            continue
        may_call_system = here.layer in ("Host", TOOL) or here.room == MAY_CALL_SYSTEM
        if (
            (there and there.layer not in usable(here.layer))
            or (name.startswith("llvm/") and here.layer in WITHOUT_LLVM)
            or (SYSTEM_HEADER.fullmatch(name) and not may_call_system)
        ):
            yield f"{path}:{number}: error: {here.layer} may not include {name}"
        elif there and there != here:
            rooms.add(here.room, there.room)
    try:
        rooms.prepare()
    except graphlib.CycleError as cycle:
        yield "error: includes loop: " + " -> ".join(reversed(cycle.args[1]))


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]
    found = list(faults(root.resolve()))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
