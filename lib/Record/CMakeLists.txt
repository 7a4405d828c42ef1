phasetime_add_library(Record
  Attach.cpp
  Control.cpp
  Describe.cpp
  Fiber.cpp
  Handoff.cpp
  LibraryCall.cpp
  Metrics/LiveHistogram.cpp
  Metrics/Meters.cpp
  Metrics/Series.cpp
  Names.cpp
  Probes.cpp
  Session/RunningSession.cpp
  Session/Session.cpp
  Session/Snapshot.cpp
  Session/ThreadGroups.cpp
  Span.cpp
  Thread/Folding.cpp
  Thread/MovingScopes.cpp
  Thread/Observers.cpp
  Thread/ProbeCost.cpp
  Thread/RecorderConfig.cpp
  Thread/Spans.cpp
  Thread/ThreadReader.cpp
  Thread/ThreadRecorder.cpp
  Thread/ThreadTree.cpp
  TimeSource.cpp
  Timeline/EventStore.cpp
  Unit.cpp
  Units/UnitLog.cpp
  Units/UnitState.cpp
  USES PhaseTime::Host PhaseTime::Profile)
add_subdirectory(Subjects)

# In a shared object, TLS descriptors cost a fraction of __tls_get_addr. The
# initial-exec model would be as cheap, but can make the host's dlopen fail.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mtls-dialect=gnu2 PHASETIME_HAVE_TLS_DESCRIPTORS)
if(PHASETIME_HAVE_TLS_DESCRIPTORS)
  target_compile_options(PhaseTimeRecord PRIVATE -mtls-dialect=gnu2)
endif()
# Otherwise GCC inlines no function that another file can call.
target_compile_options(PhaseTimeRecord PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
# In a batch with other files, GCC saves three more registers in each scope.
set_source_files_properties(Probes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
