target_sources(PhaseTimeRecord PRIVATE
  SubjectScope.cpp
  SubjectTable.cpp
  Subjects.cpp)
