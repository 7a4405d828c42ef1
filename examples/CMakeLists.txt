add_executable(class-loader class-loader/ClassLoader.cpp)
target_link_libraries(class-loader PRIVATE PhaseTime::PhaseTime)

# The two-file build as a host would compile it: with none of our other headers.
add_library(PhaseTimeTwoFileObject OBJECT
  "${PHASETIME_TWO_FILES_DIR}/phasetime.cpp")
add_dependencies(PhaseTimeTwoFileObject PhaseTimeTwoFiles)
set_property(TARGET PhaseTimeTwoFileObject PROPERTY INCLUDE_DIRECTORIES "")
target_include_directories(PhaseTimeTwoFileObject INTERFACE
  "${PHASETIME_TWO_FILES_DIR}")
target_link_libraries(PhaseTimeTwoFileObject PUBLIC Threads::Threads)
if(PHASETIME_SANITIZE)
  # It is the code of the full build, which the sanitizers check already.
  set_target_properties(PhaseTimeTwoFileObject PROPERTIES EXCLUDE_FROM_ALL ON)
  set(c_api PhaseTime::Shared)
else()
  set(c_api PhaseTimeTwoFileObject)
  phasetime_add_lit_feature(two-files)
endif()

find_package(Lua 5.4 EXACT QUIET)
if(NOT LUA_FOUND)
  phasetime_skip("the Lua example" "Lua 5.4 (liblua5.4-dev)")
  return()
endif()
add_executable(timed-lua lua/TimedLua.c)
add_dependencies(timed-lua PhaseTimeTwoFiles)
set_target_properties(timed-lua PROPERTIES
  C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
target_include_directories(timed-lua PRIVATE "${PHASETIME_TWO_FILES_DIR}")
target_include_directories(timed-lua SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(timed-lua PRIVATE ${c_api} ${LUA_LIBRARIES})
phasetime_add_lit_feature(lua)
