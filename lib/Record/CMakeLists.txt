phasetime_add_library(Record
  Control.cpp
  Describe.cpp
  EventStore.cpp
  Fiber.cpp
  FrameStack.cpp
  Gauges.cpp
  Handoff.cpp
  Latency.cpp
  MovingScopes.cpp
  Names.cpp
  PhaseFilter.cpp
  ProbeCost.cpp
  Probes.cpp
  RunningSession.cpp
  Session.cpp
  Snapshot.cpp
  Span.cpp
  ThreadGroups.cpp
  ThreadReader.cpp
  ThreadRecorder.cpp
  ThreadSlot.cpp
  ThreadTree.cpp
  Unit.cpp
  UnitLog.cpp
  UnitState.cpp
  USES PhaseTime::Host PhaseTime::Profile)

# In a shared object, TLS descriptors cost a fraction of __tls_get_addr. The
# initial-exec model would be as cheap, but can make the host's dlopen fail.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mtls-dialect=gnu2 PHASETIME_HAVE_TLS_DESCRIPTORS)
if(PHASETIME_HAVE_TLS_DESCRIPTORS)
  set_source_files_properties(Probes.cpp PROPERTIES
    COMPILE_OPTIONS -mtls-dialect=gnu2)
endif()
