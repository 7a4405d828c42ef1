# Install rules, the CMake package and the pkg-config files. Programs and the
# plugin have their rules beside their targets.

option(PHASETIME_INSTALL "Install the libraries and headers" ${top_level})
if(NOT PHASETIME_INSTALL)
  return()
endif()

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/PhaseTime")
set(staging_dir "${PROJECT_BINARY_DIR}/package")

get_property(libraries GLOBAL PROPERTY PHASETIME_LIBRARIES)
# Only the phasetime program uses it.
list(REMOVE_ITEM libraries PhaseTimeCompare)

install(DIRECTORY include/phasetime TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
install(FILES ${PHASETIME_TWO_FILES} COMPONENT TwoFiles
  DESTINATION "${CMAKE_INSTALL_DATADIR}/phasetime/single")
install(TARGETS ${libraries} EXPORT PhaseTimeTargets)
# Kept apart, since its users need no LLVM.
install(TARGETS PhaseTimeShared EXPORT PhaseTimeSharedTargets
  LIBRARY COMPONENT Tool NAMELINK_COMPONENT Development)
foreach(export PhaseTimeTargets PhaseTimeSharedTargets)
  install(EXPORT ${export} NAMESPACE PhaseTime:: DESTINATION "${package_dir}")
endforeach()

configure_package_config_file(cmake/PhaseTimeConfig.cmake.in
  "${staging_dir}/PhaseTimeConfig.cmake" INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file("${staging_dir}/PhaseTimeConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion)
install(FILES
  "${staging_dir}/PhaseTimeConfig.cmake"
  "${staging_dir}/PhaseTimeConfigVersion.cmake"
  DESTINATION "${package_dir}")
include(InstallTesting)

# Appends to the list <out> the linker arguments for the imported target or
# library <item> and for all that it needs.
function(phasetime_append_link_flags out item)
  set(flags ${${out}})
  if(TARGET ${item})
    get_target_property(type ${item} TYPE)
    get_property(needs TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
    if(NOT type STREQUAL INTERFACE_LIBRARY)
      get_target_property(file ${item} LOCATION)
      list(PREPEND needs "${file}")
    endif()
    foreach(need IN LISTS needs)
      phasetime_append_link_flags(flags "${need}")
    endforeach()
  elseif(item MATCHES "(^|/lib|^-l)z3(\\.[^/]*)?$")
    # Only LLVM's solver needs it, and no host gets that from us.
  elseif(item MATCHES "^(.*)/lib([^/]+)\\.so$" AND
         CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND flags "-l${CMAKE_MATCH_2}")
  elseif(item MATCHES "^[-/]")
    list(APPEND flags "${item}")
  else()
    list(APPEND flags "-l${item}")
  endif()
  set(${out} ${flags} PARENT_SCOPE)
endfunction()

# Writes <name>.pc, which finds the prefix from its own place.
function(phasetime_install_pkg_config name summary cflags libs)
  set(pc_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH include_dir "${pc_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  list(JOIN cflags " " cflags)
  list(JOIN libs " " libs)
  configure_file(cmake/phasetime.pc.in "${staging_dir}/${name}.pc" @ONLY)
  install(FILES "${staging_dir}/${name}.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# A C compiler does not add the C++ library by itself.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
set(static_libs C Driver Report Record Profile Host)
list(TRANSFORM static_libs PREPEND -lPhaseTime)
foreach(item LLVMSupport -pthread ${cxx_runtime})
  phasetime_append_link_flags(static_libs ${item})
endforeach()
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  # A shared object must not offer its copy of LLVM to the rest of the process.
  list(APPEND static_libs
    -Wl,--exclude-libs,libLLVMSupport.a -Wl,--exclude-libs,libLLVMDemangle.a)
endif()
list(TRANSFORM LLVM_INCLUDE_DIRS PREPEND "-isystem " OUTPUT_VARIABLE llvm_cflags)
list(REMOVE_DUPLICATES llvm_cflags)

phasetime_install_pkg_config(phasetime
  "static, with LLVM ${LLVM_VERSION_MAJOR}'s Support library"
  "${llvm_cflags}" "${static_libs}")
phasetime_install_pkg_config(phasetime-shared
  "shared, needing no LLVM" "" -lPhaseTime)
