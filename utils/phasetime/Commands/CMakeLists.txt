target_sources(phasetime PRIVATE
  Check.cpp
  Diff.cpp
  Gate.cpp
  Host.cpp
  Merge.cpp
  Run.cpp
  Scale.cpp
  ShellRunner.cpp
  Show.cpp
  ShowOptions.cpp
  Top.cpp
  Verdicts.cpp)
