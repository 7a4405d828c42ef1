phasetime_add_unittest(DriverTests SettingsTest.cpp SharedSlotTest.cpp
  UnitLogFileTest.cpp
  USES PhaseTime::PhaseTime)
