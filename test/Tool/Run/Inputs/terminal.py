"""Runs `phasetime run` on a terminal, and ends its command once it shows progress."""

import os
import pty
import subprocess
import sys

ours, theirs = pty.openpty()
script = "test -t 1 && test -t 2 && echo is a terminal; read line"
tool = subprocess.Popen(
    ["phasetime", "run", "--", "sh", "-c", script],
    stdin=subprocess.PIPE,
    stdout=theirs,
    stderr=theirs,
)
shown = b""
while b"so far" not in shown.partition(b"is a terminal")[2]:
    shown += os.read(ours, 4096)
tool.communicate(b"\n")
while b"wall clock" not in shown:
    shown += os.read(ours, 4096)
sys.stdout.buffer.write(shown)
