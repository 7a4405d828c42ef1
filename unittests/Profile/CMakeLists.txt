phasetime_add_unittest(ProfileTests BoundedSumTest.cpp HistogramTest.cpp
  IncludesTest.cpp MergeTest.cpp PathsTest.cpp SeriesTest.cpp
  SlowForSizeTest.cpp TemplateNameTest.cpp
  USES PhaseTime::Profile)
