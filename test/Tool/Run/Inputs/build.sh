#!/usr/bin/env bash
# Prints what builds print.

report() {
  cat <<END
Time variable                                   usr           sys          wall           GGC
 parser (global)                    :   $1 (100%)   0.00 (  0%)   $1 (100%)  1576k (100%)
 TOTAL                              :   $1          0.00          $1         1576k
END
}

printf '\r[1/7] \033[32mBuilding CXX object lib/CMakeFiles/a.dir/src/a.cpp.o\033[0m\n'
report 1.00
echo '[2/7] Building C object CMakeFiles/a.dir/silent.c.o'
echo '[3/7] Building C object CMake...a.dir/src/cut.c.o'
report 0.50
echo 'ccache /usr/bin/aarch64-linux-gnu-gcc-12 -MD -MF b.d -o b.o -c b.c'
report 2.00
echo '  CC       c.o'
report 3.00
echo '[ 50%] Building CXX object CMakeFiles/a.dir/d.cpp.o'
echo 'cd /build && c++ -o CMakeFiles/a.dir/d.cpp.o -c /src/d.cpp'
echo "/src/d.cpp:1:1: warning: not cc other.c"
report 4.00
echo 'g++ -MM f.cc; g++ -c "my dir/e.cc"'
report 5.00
echo 'clang-22 -c g.c'
echo 'phasetime: warning: the plugin was built for LLVM 19 and cannot time LLVM 22'
