"""Prints the JSON profile on standard input one fact to a line, for FileCheck.

It fails on misuse, on open scopes, and if the phases' times do not add up.
"""

import json
import sys

profile = json.load(sys.stdin)
phases = profile["phases"]


def paths(tree):
    """Yields each node with its path; a re-entry is marked with a star."""
    names = []
    for node in tree:
        prefix = names[node["parent"]] + " > " if "parent" in node else ""
        star = "*" if node.get("recursive") else ""
        names.append(prefix + phases[node["phase"]]["name"] + star)
        yield names[-1], node


assert "misuse" not in profile, profile["misuse"]
assert not any("open" in phase for phase in phases), "open scopes"
assert profile["total_ns"] == sum(phase["self_ns"] for phase in phases)

for phase in phases:
    print(f"phase {phase['group']}/{phase['name']}: count {phase['count']}")
for path, node in paths(profile.get("tree", [])):
    print(f"node {path}: count {node['count']}, self {node['self_ns']}")
for thread in profile.get("threads", []):
    for path, node in paths(thread.get("tree", [])):
        if node["self_ns"]:
            print(f"thread {thread['name']}: {path}")
for unit in profile["units"]:
    sizes = f"{unit.get('input_size', '-')} to {unit.get('output_size', '-')}"
    names = ", ".join(entry["name"] for entry in unit.get("phases", []))
    print(f"unit {unit['name']}: {unit['outcome']}, {sizes}, in {names}")
for kind in profile.get("unit_kinds", []):
    print(f"kind {kind['kind']}: count {kind['latency']['count']}")
for counter in profile.get("counters", []):
    print(f"counter {counter['name']}: {counter['value']}")
