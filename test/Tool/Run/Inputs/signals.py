"""Checks how `phasetime run` ends."""

import signal
import subprocess
from subprocess import PIPE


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

# The daemon lives until its input is closed.
tool = start("exec 3<&0; cat <&3 &")
assert tool.wait() == 0
tool.stdin.close()

tool = start("exec yes")
tool.stdout.close()
assert tool.wait() == -signal.SIGPIPE
