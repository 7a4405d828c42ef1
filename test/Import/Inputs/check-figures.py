"""Checks the figures in a table of expected values against `phasetime show`.

Prints each warning, and the name of each file that is read as partial.
"""

import csv
import json
import subprocess
import sys
from pathlib import Path

KEYS = {"count": "count", "self_s": "self_ns", "inclusive_s": "inclusive_ns"}


def found(row, profile):
    if row["metric"] == "total_s":
        return [profile["total_ns"]]
    key = KEYS[row["metric"]]
    return [p.get(key) for p in profile["phases"] if p["name"] == row["phase"]]


def faults_of(folder, name, rows):
    command = ["phasetime", "show", "--format=json", name]
    result = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    print(result.stderr, end="")
    code = sum(int(row["value"]) for row in rows if row["metric"] == "exit")
    if result.returncode != code:
        yield f"exit code {result.returncode}: {result.stderr}"
    if result.returncode or code:
        return

    profile = json.loads(result.stdout)
    if profile["origin"].get("partial"):
        print(f"partial: {name}")
    self_ns = sum(phase.get("self_ns", 0) for phase in profile["phases"])
    # The tools round each row.
    if self_ns > 1.02 * profile["total_ns"]:
        yield "the self times add up to more than the total"
    for row in rows:
        is_count = row["metric"] == "count"
        expected = round(float(row["value"]) * (1 if is_count else 1e9))
        # Each of the timers that JSON sums is rounded to a nanosecond.
        slack = 0 if expected % 1000 == 0 or is_count else 4
        values = found(row, profile)
        if len(values) != 1 or values[0] is None or abs(values[0] - expected) > slack:
            yield f"{row['phase']}: {values}, not {expected}"


def main():
    table = Path(sys.argv[1])
    with table.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    names = sorted({row["file"] for row in rows})
    faults = [
        f"{name}: {fault}"
        for name in names
        for fault in faults_of(
            table.parent, name, [row for row in rows if row["file"] == name]
        )
    ]
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(rows)} figures in {len(names)} files")


main()
