find_package(benchmark CONFIG QUIET)
if(NOT benchmark_FOUND)
  phasetime_skip(phasetime-bench "Google Benchmark (libbenchmark-dev)")
  return()
endif()

add_executable(phasetime-bench
  Harness.cpp
  Main.cpp
  Scopes.cpp)
target_link_libraries(phasetime-bench PRIVATE
  PhaseTime::PhaseTime benchmark::benchmark)
phasetime_add_lit_feature(bench)
