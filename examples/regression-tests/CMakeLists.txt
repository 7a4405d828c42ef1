# A project of its own, which docs/regression-testing.md walks through.
cmake_minimum_required(VERSION 3.20)
project(Interner CXX)

find_package(PhaseTime REQUIRED)
add_executable(interner Interner.cpp)
target_link_libraries(interner PRIVATE PhaseTime::PhaseTime)

enable_testing()
phasetime_add_lit_tests(reports test PROGRAMS interner)

set(BASELINE "" CACHE FILEPATH "An interner built from the main branch")
if(BASELINE)
  phasetime_add_gate(gate
    BASE "'${BASELINE}' 50000"
    NEW "'$<TARGET_FILE:interner>' 50000"
    OPTIONS --threshold=5%)
endif()
