add_subdirectory(C)
