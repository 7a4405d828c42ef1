phasetime_add_unittest(ProfileTests HistogramTest.cpp MergeTest.cpp
  USES PhaseTime::Profile)
