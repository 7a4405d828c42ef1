target_sources(phasetime PRIVATE Completions.cpp Help.cpp Manual.cpp)
