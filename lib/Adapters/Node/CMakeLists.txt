# Only the GNU C library lets a program replace its standard output stream.
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ stdio.h PHASETIME_HAS_GLIBC)
if(NOT PHASETIME_HAS_GLIBC)
  return()
endif()

add_library(PhaseTimeNode MODULE QuietDeopts.cpp)
set_target_properties(PhaseTimeNode PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/phasetime")
# nodelete: node closes its addons before the C library closes its streams.
target_link_options(PhaseTimeNode PRIVATE LINKER:--as-needed LINKER:-z,nodelete)
install(TARGETS PhaseTimeNode
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/phasetime" COMPONENT Tool)
