"""Prints what `phasetime show` reads from its arguments, one fact a line.

Times are in milliseconds. Warnings and errors come first.
"""

import json
import subprocess
import sys

command = ["phasetime", "show", "--format=json", *sys.argv[1:]]
result = subprocess.run(command, capture_output=True, text=True)
print(result.stderr, end="")
if result.returncode:
    sys.exit(result.returncode)


def figures(record, *keys):
    return [
        f"{key[:-3]}={record[key] / 1e6:g}"
        if key.endswith("_ns")
        else f"{key}={record[key]}"
        for key in keys
        if key in record
    ]


profile = json.loads(result.stdout)
marks = [key for key, value in profile.get("origin", {}).items() if value is True]
print(*figures(profile, "total_ns", "peak_memory_bytes", "source_file"), *marks)
for phase in profile["phases"]:
    print(
        phase["name"] + ":",
        *figures(phase, "count", "self_ns", "inclusive_ns", "suspended_ns"),
        *figures(phase, "self_memory_bytes", "inclusive_memory_bytes"),
        *[f"{u['name']}={u['ns'] / 1e6:g}" for u in phase.get("slowest_units", [])],
    )
for subject in profile.get("subjects", []):
    print(
        subject["kind"],
        subject["name"] + ":",
        *figures(subject, "count", "self_ns", "inclusive_ns"),
    )
