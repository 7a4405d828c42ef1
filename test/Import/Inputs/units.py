"""Prints the totals of each kind of unit in a JSON profile, and then each unit.

Times are in milliseconds.
"""

import json
import sys

profile = json.load(sys.stdin)
for kind in sorted({unit["kind"] for unit in profile["units"]}):
    units = [unit for unit in profile["units"] if unit["kind"] == kind]
    print(f"{kind}: {len(units)} in {sum(u['total_ns'] for u in units) / 1e6:g}")
for unit in profile["units"]:
    times = [
        f"{key[:-3]}={unit[key] / 1e6:g}"
        for key in ("total_ns", "start_ns", "queue_wait_ns")
        if key in unit
    ]
    sizes = [f"{k}={unit[k]}" for k in ("input_size", "output_size") if k in unit]
    reason = [f"({unit['reason']})"] if "reason" in unit else []
    print(unit["kind"], unit["name"] + ":", unit["outcome"], *reason, *times, *sizes)
