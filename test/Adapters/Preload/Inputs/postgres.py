"""Usage: postgres.py LIB_FOLDER. Sets the preload's figures against EXPLAIN's."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BIN = Path("/usr/lib/postgresql/15/bin")
JIT_ALWAYS = ["jit_above_cost=0", "jit_optimize_above_cost=0"]
JIT_ALWAYS.append("jit_inline_above_cost=-1")
COLUMNS = ", ".join(f"sum((a * {n} + b) % {n + 2})" for n in range(1, 25))
QUERY = f"select {COLUMNS} from generate_series(1, 9) a, generate_series(1, 9) b"
# PostgreSQL refuses to run as root.
USER = "nobody" if os.geteuid() == 0 else None


def run(command, folder, text="", **more):
    environment = {"PATH": os.environ["PATH"], **more}
    done = subprocess.run(
        command,
        input=text,
        env=environment,
        user=USER,
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def query(folder, text, **more):
    settings = [word for setting in JIT_ALWAYS for word in ("-c", setting)]
    command = [BIN / "postgres", "--single", "-F", "-D", "data", *settings, "postgres"]
    return run(command, folder, text + "\n", **more)


def compare(folder, timed):
    """Returns the phases' time as a share of EXPLAIN's, for each of two stages."""
    output = query(folder, f"explain (analyze, format json) {QUERY}", **timed)
    jit = json.loads(re.search(r'PLAN = "(\[.*\])"', output, re.S)[1])[0]["JIT"]
    profile = json.loads((folder / "profile.json").read_text())
    (folder / "profile.json").unlink()

    # EXPLAIN counts the functions that PostgreSQL made. Each is one unit.
    assert profile["unit_kinds"][0]["latency"]["count"] == jit["Functions"]
    slowest = {phase["name"] for phase in profile["units"][0]["phases"]}
    for name in ("Function Integration/Inlining", "Greedy Register Allocator"):
        assert name in slowest, slowest

    def share(groups, stage):
        ns = sum(p["self_ns"] for p in profile["phases"] if p["group"] in groups)
        return ns / 1e6 / jit["Timing"][stage]

    return share({"pass", "analysis"}, "Optimization"), share({"codegen"}, "Emission")


with tempfile.TemporaryDirectory(dir="/tmp") as name:
    # That user may not be able to read the build folder.
    folder = Path(name)
    folder.chmod(0o777)
    (folder / "lib/phasetime").mkdir(parents=True)
    for pattern in ("PhaseTimePreload.so", "libPhaseTime.so.?", "phasetime/*14.so"):
        for file in Path(sys.argv[1]).glob(pattern):
            shutil.copy(file, folder / "lib" / file.relative_to(sys.argv[1]))
    run([BIN / "initdb", "--no-sync", "--no-locale", "data"], folder)

    # EXPLAIN goes by the wall clock.
    timed = {
        "LD_PRELOAD": str(folder / "lib/PhaseTimePreload.so"),
        "PHASETIME_OPTIONS": "-time-phases -time-phases-clock=wall "
        f"-time-phases-format=json -time-phases-output={folder}/profile.json",
    }
    assert query(folder, QUERY) == query(folder, QUERY, **timed)
    (folder / "profile.json").unlink()

    # On a busy machine, a long wait can fall between the phases.
    for _ in range(5):
        shares = compare(folder, timed)
        print("optimisation {:.1%}, emission {:.1%}".format(*shares))
        if all(0.9 <= share <= 1 for share in shares):
            sys.exit()
    sys.exit("the phases are not within 10% of EXPLAIN")
