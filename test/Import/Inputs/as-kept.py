"""Writes a report again in each of the forms that people keep files in."""

import gzip
import re
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text(encoding="utf-8")
lines = text.splitlines()


def each_line(before="", after=""):
    return "".join(f"{before}{line}{after}\n" for line in lines)


def numbered(pattern):
    return "".join(f"{pattern.format(i)}{line}\n" for i, line in enumerate(lines, 8))


def outside_strings(old, new):
    pattern = rf'"(?:[^"\\\n]|\\.)*"|({old})'
    return re.sub(pattern, lambda m: new if m[1] else m[0], text)


crlf = each_line(after="\r")
half = len(text) // 2
forms = {
    "crlf": crlf.encode(),
    "mark": text.encode("utf-8-sig"),
    "powershell": ("\ufeff" + crlf).encode("utf-16-le"),
    "big-endian": ("\ufeff" + text).encode("utf-16-be"),
    "colour": each_line("\x1b[1;32m", "\x1b[0m\x1b[K").encode(),
    "github": each_line("2026-01-02T03:04:05.6789012Z ").encode(),
    "gh": each_line("build\tRun make\t2026-01-02T03:04:05.6789012Z ").encode(),
    "teamcity": each_line("[03:04:05]W:\t [Step 1/2] ").encode(),
    "gitlab": each_line("2026-01-02T03:04:05.678901Z 01E ").encode(),
    "jenkins": each_line("[2026-01-02T03:04:05.678Z] ").encode(),
    "buildkite": each_line("\x1b_bk;t=1767323045678\x07").encode(),
    "docker": each_line("#12 3.456 ").encode(),
    "time-of-day": each_line("03:04:05 ").encode(),
    "syslog": each_line("Jan  2 03:04:05 ").encode(),
    "indented": each_line("    \t", "  ").encode(),
    "mail": f"You wrote:\n{each_line('> > ')}\nThanks.\n".encode(),
    "msbuild": each_line("12>").encode(),
    "tag": each_line("[build] ").encode(),
    "services": each_line("api-1  | ", "\ndb-1   | checkpoint").encode(),
    "versions": each_line("jdk17-1  | ", "\njdk21-1  | Parse: 1 s").encode(),
    "running-clock": numbered("job.log:[{:5}.250] ").encode(),
    "line-numbers": numbered("{:6}\t").encode(),
    "paragraphs": each_line(after="\n").encode(),
    "decimal-comma": outside_strings(r"(?<=\d)\.(?=\d)", ",").encode(),
    "web-page": outside_strings(" ", "\xa0").encode(),
    "amid-a-log": f"[1/2] cc a.c\n{{ int x; }}\n{text}\n1 warning.\n".encode(),
    "gzip": gzip.compress(text.encode()),
    "joined-gzip": b"".join(
        gzip.compress(part.encode()) for part in (text[:half], text[half:])
    ),
    "everything": gzip.compress(
        each_line("\x1b[2m03:04:05\x1b[m   ", "\r").encode("utf-16")
    ),
}
for name, data in forms.items():
    (Path(sys.argv[2]) / name).write_bytes(data)
