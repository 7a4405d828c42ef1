#!/bin/sh
# grow.sh N: a program whose phases grow with N in different ways.
awk -v n="$1" 'BEGIN {
  print "enter setup\nadvance 1000000\nleave"
  for (i = 0; i < n; ++i) {
    print "enter scan\nadvance 100000\nleave"
    print "enter search\nadvance " n * 10000 "\nleave"
    for (j = 0; j < i; ++j) print "enter pair\nadvance 1\nleave"
    print "count tokens"
  }
}' | phasetime-replay -
