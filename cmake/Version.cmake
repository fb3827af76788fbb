# Reads batched_linalg_version from the header, which also serves builds without CMake.

set(version_header "${CMAKE_CURRENT_LIST_DIR}/../include/batched_linalg/version.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${version_header}")
file(STRINGS "${version_header}" version_parts REGEX "^#define [A-Z_]+ [0-9]+$")
list(TRANSFORM version_parts REPLACE ".* " "")
list(JOIN version_parts . batched_linalg_version)
