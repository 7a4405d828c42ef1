# cpack reads this once for each format.

if(CPACK_GENERATOR STREQUAL DEB)
  # A Debian package depends on libraries, rather than hold copies.
  list(REMOVE_ITEM CPACK_COMPONENTS_ALL Bundled)
else()
  # One archive, with the tool and all that it needs.
  set(CPACK_COMPONENTS_ALL Tool Bundled)
  set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
  set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
