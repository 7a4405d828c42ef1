"""Checks the figures in a table of expected values against `phasetime show`."""

import csv
import json
import subprocess
import sys
from pathlib import Path

KEYS = {"count": "count", "self_s": "self_ns", "inclusive_s": "inclusive_ns"}


def load(path):
    command = ["phasetime", "show", "--format=json", str(path)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode or result.stderr:
        sys.exit(f"{path}: exit code {result.returncode}: {result.stderr}")
    return json.loads(result.stdout)


def main():
    table = Path(sys.argv[1])
    with table.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    profiles = {name: load(table.parent / name) for name in {r["file"] for r in rows}}

    faults = []
    for name, profile in profiles.items():
        self_ns = sum(phase.get("self_ns", 0) for phase in profile["phases"])
        if self_ns > 1.01 * profile["total_ns"]:
            faults.append(f"{name}: the self times add up to more than the total")
    for row in rows:
        key = KEYS[row["metric"]]
        phases = profiles[row["file"]]["phases"]
        found = [p.get(key) for p in phases if p["name"] == row["phase"]]
        expected = round(float(row["value"]) * (1 if key == "count" else 1e9))
        # Each of the timers that JSON sums is rounded to a nanosecond.
        slack = 0 if expected % 1000 == 0 or key == "count" else 4
        if len(found) != 1 or found[0] is None or abs(found[0] - expected) > slack:
            faults.append(f"{row['file']}: {row['phase']}: {found}, not {expected}")
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(rows)} figures in {len(profiles)} files")


main()
