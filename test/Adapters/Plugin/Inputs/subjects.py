"""Prints the subjects of the JSON profile on standard input, in milliseconds."""

import json
import sys

profile = json.load(sys.stdin)
print(f"source {profile.get('source_file', '-')}")
for subject in sorted(profile["subjects"], key=lambda s: (s["kind"], s["name"])):
    times = (subject.get(key, 0) // 10**6 for key in ("self_ns", "inclusive_ns"))
    figures = "count {}, self {}, inclusive {}".format(subject["count"], *times)
    print(f"{subject['kind']} {subject['name']}: {figures}")
for unit in profile["units"]:
    print(f"unit {unit['name']} from {unit.get('file', '-')}")
