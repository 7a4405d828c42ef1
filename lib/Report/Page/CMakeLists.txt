set(sources HTML.cpp PageData.cpp PageTable.cpp Topics.cpp)
target_sources(PhaseTimeReport PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY PhaseTimeReport
  PROPERTIES PHASETIME_FULL_BUILD_ONLY ON)

# A page in one file cannot import modules, so they are joined, each after those
# that it imports. They then share one scope. Each is a string literal of its
# own, since MSVC takes none longer than 16 kB.
set(modules dom format cells address search ranking series summary table tree
  flame latency includes causes details main)
list(TRANSFORM modules REPLACE ".+" "script/\\0.js")
set(page_script "")
foreach(module IN LISTS modules)
  file(READ ${module} text)
  string(REGEX REPLACE "\n(import [^\n]*|(export ))" "\n" text "${text}")
  string(APPEND page_script "\nR\"page(${text})page\"")
endforeach()
file(READ report.css page_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  report.css ${modules})
configure_file(Page.inc.in Page.inc @ONLY)
target_include_directories(PhaseTimeReport PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}")
