#!/usr/bin/env bash
# Runs the pprof that comes with Go. Debian's golang-1.19-go is not on PATH.
PATH=/usr/lib/go-1.19/bin:$PATH exec go tool pprof "$@"
