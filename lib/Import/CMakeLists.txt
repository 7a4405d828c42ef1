find_package(simdjson CONFIG QUIET)
find_package(ZLIB QUIET)
find_package(EXPAT QUIET)
if(NOT simdjson_FOUND OR NOT ZLIB_FOUND OR NOT EXPAT_FOUND)
  phasetime_lack_for_tool(
    "simdjson, zlib and expat (libsimdjson-dev, zlib1g-dev, libexpat1-dev)")
  return()
endif()

# Only our own programs use this layer. It is not installed, so that embedders
# need no simdjson.
add_library(PhaseTimeImport STATIC
  Formats/ChromeTrace.cpp
  Formats/GCCTimeReport.cpp
  Formats/HotSpotCITime.cpp
  Formats/HotSpotLog.cpp
  Formats/LLVMTimeReport.cpp
  Formats/LLVMTimerJSON.cpp
  Formats/LLVMTimers.cpp
  Formats/LLVMTrace.cpp
  Formats/MLIRTiming.cpp
  Formats/PhaseTimeJSON.cpp
  Formats/PhaseTimeTable.cpp
  Formats/PostgreSQLExplain.cpp
  Formats/RustcTimePasses.cpp
  Formats/UnitLog.cpp
  Formats/V8Trace.cpp
  Formats/V8TraceOpt.cpp
  Import.cpp
  Input/CompileLines.cpp
  Input/Cursor.cpp
  Input/Decode.cpp
  Input/Input.cpp
  Input/Prefixes.cpp
  Input/RowTable.cpp
  Input/Tokens.cpp
  JSON/JSONOutline.cpp
  JSON/JSONParser.cpp
  JSON/JSONReader.cpp
  MergeInputs.cpp
  Overlaps.cpp
  ReportSet.cpp
  TableScanner.cpp
  Trace/Trace.cpp
  Trace/TracePairs.cpp)
add_library(PhaseTime::Import ALIAS PhaseTimeImport)
target_link_libraries(PhaseTimeImport
  PUBLIC PhaseTime::Profile PhaseTime::LLVMHeaders
  PRIVATE simdjson::simdjson ZLIB::ZLIB EXPAT::EXPAT Threads::Threads)
# Without this, a result converts to its value by throwing on an error.
target_compile_definitions(PhaseTimeImport PRIVATE SIMDJSON_EXCEPTIONS=0)
