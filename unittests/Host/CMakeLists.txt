set(sources ClockTest.cpp ThreadsTest.cpp)
if(PHASETIME_HOST_PLATFORM STREQUAL Linux)
  list(APPEND sources Linux/LinuxTest.cpp)
endif()
phasetime_add_unittest(HostTests ${sources} USES PhaseTime::Host)
target_compile_definitions(HostTests PRIVATE
  PLATFORM="${PHASETIME_HOST_PLATFORM}")
