# Adds the target PhaseTimeTwoFiles, which makes phasetime.h, phasetime.hpp and
# phasetime.cpp in PHASETIME_TWO_FILES_DIR from the sources of the layers.

set(PHASETIME_TWO_FILES_DIR "${PROJECT_BINARY_DIR}/share/phasetime/single")
set(PHASETIME_TWO_FILES phasetime.h phasetime.hpp phasetime.cpp)
list(TRANSFORM PHASETIME_TWO_FILES PREPEND "${PHASETIME_TWO_FILES_DIR}/")

# Appends to the list <out> the sources in <property> of a layer's target,
# except those that have the property PHASETIME_FULL_BUILD_ONLY.
function(phasetime_append_sources out layer property)
  get_target_property(folder PhaseTime${layer} SOURCE_DIR)
  get_target_property(sources PhaseTime${layer} ${property})
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}" NORMALIZE)
    get_source_file_property(is_left_out "${source}" DIRECTORY "${folder}"
      PHASETIME_FULL_BUILD_ONLY)
    if(NOT is_left_out)
      list(APPEND ${out} "${source}")
    endif()
  endforeach()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

function(phasetime_add_two_files)
  # Host comes last, so that the system's macros reach nothing else.
  foreach(layer Record C Profile Report Driver Host)
    phasetime_append_sources(common_sources ${layer} SOURCES)
  endforeach()
  foreach(list Linux POSIX Windows)
    phasetime_append_sources(${list}_sources Host PHASETIME_${list}_SOURCES)
    list(REMOVE_ITEM common_sources ${${list}_sources})
  endforeach()

  set(inputs "${PROJECT_BINARY_DIR}/TwoFileInputs.cmake")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteTwoFiles.cmake")
  file(CONFIGURE OUTPUT "${inputs}" @ONLY CONTENT [=[
set(root [[@PROJECT_SOURCE_DIR@]])
set(output_dir [[@PHASETIME_TWO_FILES_DIR@]])
set(depfile [[@inputs@.d]])
set(version @PROJECT_VERSION@)
set(common_sources [[@common_sources@]])
set(Linux_sources [[@Linux_sources@]])
set(POSIX_sources [[@POSIX_sources@]])
set(Windows_sources [[@Windows_sources@]])
]=])
  if(CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    set(depfile DEPFILE "${inputs}.d")
  endif()
  add_custom_command(OUTPUT ${PHASETIME_TWO_FILES}
    COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${inputs}" -P "${script}"
    DEPENDS "${inputs}" "${script}" ${common_sources}
    ${depfile}
    COMMENT "Writing the two-file build"
    VERBATIM)
  add_custom_target(PhaseTimeTwoFiles ALL DEPENDS ${PHASETIME_TWO_FILES})
endfunction()

phasetime_add_two_files()
