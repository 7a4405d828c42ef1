add_executable(phasetime-test-host Host.cpp)
target_link_libraries(phasetime-test-host PRIVATE PhaseTime::PhaseTime)
set_target_properties(phasetime-test-host PROPERTIES ENABLE_EXPORTS ON)

add_executable(phasetime-test-hard-host HardHost.cpp)
target_link_libraries(phasetime-test-hard-host PRIVATE PhaseTime::PhaseTime)
if(PHASETIME_SANITIZE)
  target_compile_definitions(phasetime-test-hard-host PRIVATE SANITIZED)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(phasetime-test-server Server.cpp)
  target_link_libraries(phasetime-test-server PRIVATE PhaseTime::PhaseTime)
endif()

add_library(phasetime-test-module MODULE Module.cpp)
target_include_directories(phasetime-test-module PRIVATE
  "${PROJECT_SOURCE_DIR}/include")
