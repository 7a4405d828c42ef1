find_package(simdjson CONFIG QUIET)
find_package(ZLIB QUIET)
if(NOT simdjson_FOUND OR NOT ZLIB_FOUND)
  phasetime_skip("the phasetime tool, and its Import and Compare layers"
    "simdjson and zlib (libsimdjson-dev, zlib1g-dev)")
  return()
endif()

# Only our own programs use this layer. It is not installed, so that embedders
# need no simdjson.
add_library(PhaseTimeImport STATIC
  ChromeTrace.cpp
  CleanLines.cpp
  Decode.cpp
  ForEachInput.cpp
  GCCTimeReport.cpp
  HotSpotCITime.cpp
  Import.cpp
  Input.cpp
  JSONFields.cpp
  JSONOutline.cpp
  JSONParser.cpp
  LLVMTimeReport.cpp
  LLVMTimerJSON.cpp
  LLVMTimers.cpp
  MLIRTiming.cpp
  MergeInputs.cpp
  PhaseTimeJSON.cpp
  PhaseTimeTable.cpp
  RowTable.cpp
  RustcTimePasses.cpp
  Text.cpp
  TraceSpans.cpp)
add_library(PhaseTime::Import ALIAS PhaseTimeImport)
target_link_libraries(PhaseTimeImport
  PUBLIC PhaseTime::Profile PhaseTime::LLVMHeaders
  PRIVATE simdjson::simdjson ZLIB::ZLIB Threads::Threads)
# Without this, a result converts to its value by throwing on an error.
target_compile_definitions(PhaseTimeImport PRIVATE SIMDJSON_EXCEPTIONS=0)
