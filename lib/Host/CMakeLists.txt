if(WIN32)
  set(platform Windows)
elseif(CMAKE_SYSTEM_NAME MATCHES "Linux|Android")
  set(platform Linux)
else()
  set(platform POSIX)
endif()
set(PHASETIME_HOST_PLATFORM ${platform} CACHE STRING
  "Which implementation of the Host layer to build: Linux, Windows or POSIX")

set(Linux_sources
  Linux/CPU.cpp
  Linux/Kernel.cpp
  Linux/Process.cpp
  Linux/ResourceMeter.cpp
  Linux/Threads.cpp
  POSIX/OutputFile.cpp
  POSIX/Process.cpp)
set(POSIX_sources POSIX/Fallback.cpp POSIX/OutputFile.cpp POSIX/Process.cpp)
set(Windows_sources Windows/OutputFile.cpp Windows/Process.cpp Windows/Threads.cpp)
set(Windows_libraries advapi32)
if(NOT ${PHASETIME_HOST_PLATFORM}_sources)
  message(FATAL_ERROR "PhaseTime: PHASETIME_HOST_PLATFORM is "
    "'${PHASETIME_HOST_PLATFORM}'; use Linux, Windows or POSIX")
endif()

phasetime_add_library(Host
  Machine.cpp
  Meters.cpp
  Process.cpp
  ${${PHASETIME_HOST_PLATFORM}_sources}
  USES Threads::Threads ${${PHASETIME_HOST_PLATFORM}_libraries})

# The two-file build holds the sources of every platform.
foreach(platform Linux POSIX Windows)
  set_property(TARGET PhaseTimeHost PROPERTY PHASETIME_${platform}_SOURCES
    ${${platform}_sources})
endforeach()
