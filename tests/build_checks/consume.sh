#!/usr/bin/env bash
# Builds and runs the program in consumer/ outside the checkout, with the library got by one route.
#   consume.sh ROUTE SOURCE_DIR BUILD_DIR VERSION [options for cmake...]
set -euo pipefail

route=$1 source=$2 build=$3 version=$4
shift 4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$(dirname "$0")/consumer" "$work"
cd "$work"

# What a project that embeds the library needs of it.
copy_sources() { mkdir library && cp -R "$source"/{CMakeLists.txt,cmake,include} library; }

case $route in
  moved_prefix)
    cmake --install "$build" --prefix "$work/installed"
    mv installed library ;;
  cpack_archive)
    cpack --config "$build/CPackConfig.cmake" -B "$work"
    cmake -E tar xf "BatchedLinalg-$version.tar.gz"
    mv "BatchedLinalg-$version" library ;;
  fetch_content)
    # A repository of its own, so that uncommitted changes are tested too.
    copy_sources
    git -C library init -q
    git -C library add .
    git -C library -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
      commit -qm "Add the library" ;;
  subdirectory) copy_sources ;;
esac

cmake -S consumer -B build "-DROUTE=$route" "-DLIBRARY=$work/library" "-DVERSION=$version" "$@"
cmake --build build
build/consumer "$version"
