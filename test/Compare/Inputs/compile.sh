#!/bin/sh
# compile.sh [PHASE=MS]...: a program whose phases take the given times, on
# phasetime-replay's manual clock.
for phase; do
  printf 'enter %s\nadvance %s000000\nleave\n' "${phase%=*}" "${phase#*=}"
done | phasetime-replay -
