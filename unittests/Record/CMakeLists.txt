phasetime_add_unittest(RecordTests
  CompiledOut.cpp
  Metrics/SeriesTest.cpp
  Session/ControlTest.cpp
  Thread/LimitsTest.cpp
  Thread/ModelTest.cpp
  Thread/PreemptionTest.cpp
  ScopeTest.cpp
  SharingTest.cpp
  SingleTimerTest.cpp
  Subjects/SubjectTest.cpp
  Session/ThreadsTest.cpp
  Units/UnitTest.cpp
  USES PhaseTime::Record)
# It includes the headers with PHASETIME_DISABLE defined.
set_source_files_properties(CompiledOut.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

# It replaces operator new, as ThreadSanitizer does too.
if(NOT PHASETIME_SANITIZE MATCHES thread)
  phasetime_add_unittest(AllocatorTests Thread/AllocatorTest.cpp USES PhaseTime::Record)
endif()

# Sanitizers cannot follow Debian's Boost.Context from stack to stack.
if(NOT PHASETIME_CORE_ONLY AND NOT PHASETIME_SANITIZE)
  find_package(Boost CONFIG QUIET COMPONENTS context)
  if(TARGET Boost::context)
    phasetime_add_unittest(FiberTests FiberTest.cpp
      USES PhaseTime::Record Boost::context)
  else()
    phasetime_skip("the fiber tests" "Boost.Context (libboost-context-dev)")
  endif()
endif()

# These stop threads and jump out of signal handlers, which sanitizers defer or
# do not follow.
if(UNIX AND NOT PHASETIME_SANITIZE)
  phasetime_add_unittest(SignalTests Thread/SignalTest.cpp
    USES PhaseTime::Record)
endif()
