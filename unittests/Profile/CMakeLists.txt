phasetime_add_unittest(ProfileTests HistogramTest.cpp MergeTest.cpp
  RankingsTest.cpp SeriesTest.cpp TemplateNameTest.cpp UsualCostTest.cpp
  USES PhaseTime::Profile)
