# Any process may load the plugin and the preload, so they need no C++ runtime.
add_compile_options(-fno-exceptions -fno-rtti)
add_compile_definitions(PHASETIME_OLDEST_LLVM=${oldest_llvm}
  PHASETIME_NEWEST_LLVM=${newest_llvm})
add_library(PhaseTimeLoader OBJECT Libraries.cpp Loader.cpp)
add_library(PhaseTimePlugin MODULE Plugin.cpp)
add_library(PhaseTimePreload MODULE Preload.cpp)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
foreach(target PhaseTimePlugin PhaseTimePreload)
  set_target_properties(${target} PROPERTIES PREFIX "" LINK_DEPENDS "${exports}")
  target_link_libraries(${target} PRIVATE
    PhaseTimeLoader Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}"
    LINKER:--gc-sections,--as-needed LINKER:-z,nodelete)
  install(TARGETS ${target}
    LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT Tool)
endforeach()
target_compile_definitions(PhaseTimePlugin PRIVATE
  PHASETIME_VERSION="${PROJECT_VERSION}")
phasetime_add_lit_feature(plugin)

add_library(PhaseTimeIgnoredFlags MODULE IgnoredFlags.cpp)
set_target_properties(PhaseTimeIgnoredFlags PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/phasetime")
target_compile_options(PhaseTimeIgnoredFlags PRIVATE
  -fvisibility=hidden -fvisibility-inlines-hidden)
target_compile_definitions(PhaseTimeIgnoredFlags PRIVATE NDEBUG)
target_link_libraries(PhaseTimeIgnoredFlags PRIVATE PhaseTime::LLVMHeaders)
target_link_options(PhaseTimeIgnoredFlags PRIVATE LINKER:--gc-sections)
install(TARGETS PhaseTimeIgnoredFlags
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/phasetime" COMPONENT Tool)
add_dependencies(PhaseTimePlugin PhaseTimeIgnoredFlags)
