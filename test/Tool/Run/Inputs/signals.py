"""Checks how `phasetime run` ends."""

import os
import resource
import signal
import subprocess
import time
from subprocess import PIPE

# Only a failure waits this long.
deadline = time.monotonic() + 300


def start(script):
    return subprocess.Popen(
        ["phasetime", "run", "--", "sh", "-c", script],
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
    )


tool = start("trap 'echo caught; exit' TERM; echo ready; while :; do sleep 0.1; done")
assert tool.stdout.readline() == b"ready\n"
tool.terminate()
output, errors = tool.communicate()
assert output == b"caught\n" and b"summary" in errors, (output, errors)

assert start("kill -USR1 $$").wait() == -signal.SIGUSR1

# Ctrl-\ leaves no core file of the tool.
most = resource.getrlimit(resource.RLIMIT_CORE)[1]
tool = start("ulimit -c 0; echo ready; exec sleep 600")
assert tool.stdout.readline() == b"ready\n"
resource.prlimit(tool.pid, resource.RLIMIT_CORE, (most, most))
tool.send_signal(signal.SIGQUIT)
assert os.waitid(os.P_PID, tool.pid, os.WEXITED | os.WNOWAIT).si_code == os.CLD_KILLED
assert tool.wait() == -signal.SIGQUIT

# The daemon lives until its input is closed.
tool = start("exec 3<&0; cat <&3 &")
assert tool.wait() == 0
tool.stdin.close()

# It can write after the tool has gone, and what its variables name is still there.
tool = start(
    "exec 3<&0; folder=${CCACHE_STATSLOG%/*};"
    '(read line <&3; echo late; test -d "$folder" && echo there >&2) &'
)
assert tool.wait() == 0
output, errors = tool.communicate(b"go\n")
assert output == b"late\n" and errors.endswith(b"there\n"), (output, errors)

# Make deletes the target, although the shell above it dies at once.
with open("Makefile", "w", encoding="utf-8") as makefile:
    makefile.write("target:\n\t@echo half >$@; echo ready; exec sleep 600\n")
for ending in (signal.SIGTERM, signal.SIGKILL):
    tool = start("make 2>/dev/null && true")
    assert tool.stdout.readline() == b"ready\n"
    tool.send_signal(ending)
    assert tool.wait() == -ending
    while os.path.exists("target"):
        assert time.monotonic() < deadline
        time.sleep(0.01)

tool = start("exec yes")
tool.stdout.close()
assert tool.wait() == -signal.SIGPIPE
