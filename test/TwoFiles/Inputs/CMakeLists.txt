# phasetime-replay's interpreter, on the two-file build.
set(replay "${PROJECT_SOURCE_DIR}/utils/phasetime-replay")
get_target_property(sources phasetime-replay SOURCES)
list(REMOVE_ITEM sources Main.cpp)
list(TRANSFORM sources PREPEND "${replay}/")
add_executable(phasetime-test-replay Replay.cpp ${sources})
target_include_directories(phasetime-test-replay PRIVATE
  "${replay}" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(phasetime-test-replay PRIVATE
  PhaseTimeTwoFileObject PhaseTime::LLVMStatic)

# The tests link this copy, so that they need not compile the file again.
add_custom_command(TARGET phasetime-test-replay POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_OBJECTS:PhaseTimeTwoFileObject>
    "${PROJECT_BINARY_DIR}/test/TwoFiles/phasetime.o"
  VERBATIM)

foreach(source vm.c Threads.cpp)
  # With the full build's headers behind these names, the programs give the
  # reports that the two files must match.
  cmake_path(GET source STEM name)
  string(TOLOWER "phasetime-test-${name}" target)
  add_executable(${target} ${source})
  target_include_directories(${target} PRIVATE FullBuild)
  target_link_libraries(${target} PRIVATE PhaseTime::Shared Threads::Threads)
endforeach()
