phasetime_add_unittest(DriverTests SettingsTest.cpp
  UnitLogFileTest.cpp
  USES PhaseTime::PhaseTime)
