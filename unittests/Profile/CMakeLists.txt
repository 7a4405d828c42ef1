phasetime_add_unittest(ProfileTests HistogramTest.cpp IncludesTest.cpp
  MergeTest.cpp RankingsTest.cpp SeriesTest.cpp SlowForSizeTest.cpp
  TemplateNameTest.cpp
  USES PhaseTime::Profile)
