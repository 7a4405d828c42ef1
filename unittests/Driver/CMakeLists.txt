phasetime_add_unittest(DriverTests SettingsTest.cpp SharedSlotTest.cpp
  USES PhaseTime::PhaseTime)
