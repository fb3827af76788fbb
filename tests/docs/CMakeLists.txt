# Compiles every C++ block of the README and the manual.

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
add_custom_command(OUTPUT docs.cpp
  COMMAND awk -v out=docs.cpp -f "${CMAKE_CURRENT_SOURCE_DIR}/extract.awk" ${pages}
  DEPENDS extract.awk ${pages} VERBATIM)
add_compile_test(docs "${CMAKE_CURRENT_BINARY_DIR}/docs.cpp")
target_include_directories(docs PRIVATE .)
