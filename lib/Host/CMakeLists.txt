if(WIN32)
  set(platform Windows)
elseif(CMAKE_SYSTEM_NAME MATCHES "Linux|Android")
  set(platform Linux)
else()
  set(platform POSIX)
endif()
set(PHASETIME_HOST_PLATFORM ${platform} CACHE STRING
  "Which implementation of the Host layer to build: Linux, Windows or POSIX")

# Each platform has its own version of these, or else shares POSIX's.
set(sources Clock.cpp Machine.cpp)
foreach(file CPUCounter Identity Machine OSClock Process ThreadExit ThreadGauge)
  if(EXISTS
     "${CMAKE_CURRENT_SOURCE_DIR}/${PHASETIME_HOST_PLATFORM}/${file}.cpp")
    list(APPEND sources ${PHASETIME_HOST_PLATFORM}/${file}.cpp)
  else()
    list(APPEND sources POSIX/${file}.cpp)
  endif()
endforeach()
if(PHASETIME_HOST_PLATFORM STREQUAL Linux)
  list(APPEND sources Linux/CPUFiles.cpp Linux/KernelFile.cpp
    Linux/PerfEvent.cpp)
endif()

phasetime_add_library(Host ${sources} USES Threads::Threads)
