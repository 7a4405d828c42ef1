# Installs the phasetime program, its manual page and its completions as the
# component Tool, and the libraries that it needs as the component Bundled.
# Adds the target PhaseTimeTool, which builds all of those two.

add_custom_target(PhaseTimeTool ALL)
foreach(target phasetime PhaseTimeShared PhaseTimePlugin PhaseTimePreload
    PhaseTimeNode)
  if(TARGET ${target})
    add_dependencies(PhaseTimeTool ${target})
  endif()
endforeach()
install(TARGETS phasetime COMPONENT Tool)

# Has "phasetime help --format=<format>" write share/<path>.
function(phasetime_install_help format path)
  set(file "${PROJECT_BINARY_DIR}/share/${path}")
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/${folder}")
  add_custom_command(OUTPUT "${file}" DEPENDS phasetime
    COMMAND phasetime help --format=${format} -o "${file}" VERBATIM)
  target_sources(PhaseTimeTool PRIVATE "${file}")
  install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}"
    COMPONENT Tool)
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  phasetime_install_help(man man/man1/phasetime.1)
  phasetime_install_help(bash bash-completion/completions/phasetime)
  phasetime_install_help(zsh zsh/site-functions/_phasetime)
  phasetime_install_help(fish fish/vendor_completions.d/phasetime.fish)
endif()

if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

# LLVM Support names libraries, such as Z3, that the tool never calls.
target_link_options(phasetime PRIVATE LINKER:--gc-sections,--as-needed)

# Distributions have no static simdjson, so a copy of it goes with the tool, as
# does any other library that a bare system lacks.
set(private_dir "${CMAKE_INSTALL_LIBDIR}/phasetime")
file(RELATIVE_PATH bin_to_private
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/phasetime")
set_property(TARGET phasetime APPEND PROPERTY
  INSTALL_RPATH "$ORIGIN/${bin_to_private}")
string(CONFIGURE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "$<TARGET_FILE:phasetime>"
    RESOLVED_DEPENDENCIES_VAR bundled
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc[+][+]|z)[.]so")
  cmake_path(APPEND CMAKE_INSTALL_PREFIX "@private_dir@" OUTPUT_VARIABLE folder)
  file(INSTALL ${bundled} DESTINATION "${folder}" FOLLOW_SYMLINK_CHAIN)
]] code @ONLY)
install(CODE "${code}" COMPONENT Bundled)
