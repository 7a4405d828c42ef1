phasetime_add_library(Record
  Control.cpp
  Metrics/Series.cpp
  Names.cpp
  Session/Members.cpp
  Session/Session.cpp
  Session/Snapshot.cpp
  Sharing.cpp
  Thread/Charging.cpp
  Thread/Counters.cpp
  Thread/Folding.cpp
  Thread/Scopes.cpp
  Thread/Spans.cpp
  Thread/Subjects.cpp
  Thread/ThreadRecorder.cpp
  Thread/ThreadTree.cpp
  Thread/Units.cpp
  ThreadSlot.cpp
  Timeline/EventStore.cpp
  Units/UnitState.cpp
  USES PhaseTime::Host PhaseTime::Profile)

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
set_source_files_properties(Thread/Scopes.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
