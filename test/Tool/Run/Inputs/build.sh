#!/usr/bin/env bash
# Prints what builds print.

# No report may claim more time than has passed.
sleep 0.1
printf '\r[1/7] \033[32mBuilding CXX object lib/CMakeFiles/a.dir/src/a.cpp.o\033[0m\n'
report 0.02
echo '[2/7] Building C object CMakeFiles/a.dir/silent.c.o'
echo '[3/7] Building C object CMake...a.dir/src/cut.c.o'
report 0.01
echo 'libtool --mode=compile gcc -c b.c'
echo 'ccache /usr/bin/aarch64-linux-gnu-gcc-12 -MD -MF b.d -o b.o -c b.c'
report 0.04
echo '  CC       c.o'
report 0.06
echo '[ 50%] Building CXX object CMakeFiles/a.dir/d.cpp.o'
echo 'cd /build && c++ -o CMakeFiles/a.dir/d.cpp.o -c /src/d.cpp'
echo "/src/d.cpp:1:1: warning: not cc other.c"
report 0.08
echo 'g++ -MM f.cc; g++ -c "my dir/e.cc"'
report 0.10
echo 'clang-22 -c g.c'
