# Writes the C++ blocks of <page>, after <code>, to <output>.
function(extract_cpp page code output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
  file(READ "${page}" rest)
  while(rest MATCHES "```cpp\n([^`]*)```(.*)")
    string(APPEND code "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
  endwhile()
  file(CONFIGURE OUTPUT "${output}" CONTENT "@code@" @ONLY)
endfunction()

extract_cpp("${PROJECT_SOURCE_DIR}/README.md" "" Readme.cpp)
add_executable(readme-example "${CMAKE_CURRENT_BINARY_DIR}/Readme.cpp")
target_link_libraries(readme-example PRIVATE PhaseTime::PhaseTime)

extract_cpp("${PROJECT_SOURCE_DIR}/docs/embedding.md" [[
#include "phasetime/PhaseTime.h"
#include <mutex>
#include <thread>
void work();
]] Embedding.cpp)
add_library(embedding-examples OBJECT
  "${CMAKE_CURRENT_BINARY_DIR}/Embedding.cpp")
target_link_libraries(embedding-examples PRIVATE PhaseTime::PhaseTime)
