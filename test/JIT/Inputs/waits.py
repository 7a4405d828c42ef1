"""Checks that `execute` was suspended for as long as its compiles took."""

import json
import sys

phases = {phase["name"]: phase for phase in json.load(sys.stdin)["phases"]}
compiling = phases["optimize"]["inclusive_ns"] + phases["codegen"]["inclusive_ns"]
assert phases["execute"]["suspended_ns"] >= compiling > 0, phases["execute"]
