# A user's project. consume.sh sets ROUTE, LIBRARY and VERSION.
cmake_minimum_required(VERSION 4.4)
project(Consumer LANGUAGES CXX)

if(ROUTE STREQUAL "fetch_content")
  include(FetchContent)
  FetchContent_Declare(BatchedLinalg GIT_REPOSITORY "file://${LIBRARY}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(BatchedLinalg)
elseif(ROUTE STREQUAL "subdirectory")
  find_package(Kokkos REQUIRED)
  set(CMAKE_DISABLE_FIND_PACKAGE_Kokkos ON) # The library must take the target that is there.
  add_subdirectory("${LIBRARY}" library)
else()
  find_package(BatchedLinalg ${VERSION} EXACT REQUIRED PATHS "${LIBRARY}" NO_DEFAULT_PATH)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE BatchedLinalg::BatchedLinalg)

# One route is enough to show that the headers define nothing twice.
if(ROUTE STREQUAL "moved_prefix")
  target_sources(consumer PRIVATE second_unit.cpp)
endif()
