find_package(benchmark CONFIG QUIET)
if(NOT benchmark_FOUND)
  phasetime_skip(phasetime-bench "Google Benchmark (libbenchmark-dev)")
  return()
endif()

add_executable(phasetime-bench
  CAPI.cpp
  Harness.cpp
  Main.cpp
  Scopes.cpp)
target_link_libraries(phasetime-bench PRIVATE
  PhaseTime::PhaseTime benchmark::benchmark)
add_dependencies(phasetime-bench PhaseTimeShared)
set_source_files_properties(CAPI.cpp PROPERTIES COMPILE_DEFINITIONS
  PHASETIME_SHARED_LIBRARY="$<TARGET_FILE:PhaseTimeShared>")
phasetime_add_lit_feature(bench)

if(TARGET PhaseTimeImport)
  find_package(simdjson CONFIG REQUIRED)
  target_sources(phasetime-bench PRIVATE Import.cpp)
  target_link_libraries(phasetime-bench PRIVATE
    PhaseTime::Import simdjson::simdjson)
endif()
