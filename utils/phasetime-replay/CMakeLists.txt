add_executable(phasetime-replay Interpreter.cpp Main.cpp ScriptThread.cpp)
target_link_libraries(phasetime-replay PRIVATE PhaseTime::PhaseTime)
