if(WIN32 OR APPLE)
  phasetime_skip("the plugin" "an ELF system")
  return()
endif()

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
add_library(PhaseTimePlugin MODULE Plugin.cpp)
set_target_properties(PhaseTimePlugin PROPERTIES
  PREFIX "" LINK_DEPENDS "${exports}")
target_compile_definitions(PhaseTimePlugin PRIVATE
  PHASETIME_VERSION="${PROJECT_VERSION}")
phasetime_match_llvm_rtti(PhaseTimePlugin)
target_link_libraries(PhaseTimePlugin PRIVATE PhaseTime::Passes)
# nodelete: LLVM calls the plugin while it shuts down, after closing libraries.
target_link_options(PhaseTimePlugin PRIVATE "LINKER:--version-script=${exports}"
  LINKER:--gc-sections LINKER:--as-needed LINKER:-z,nodelete)
install(TARGETS PhaseTimePlugin LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
phasetime_add_lit_feature(plugin)
