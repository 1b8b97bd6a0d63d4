cmake_minimum_required(VERSION 3.25)
project(pmmlc VERSION 0.1.0 DESCRIPTION "A PMML model compiler and runtime" LANGUAGES C CXX)

option(PMMLC_JIT "Build the LLVM JIT module" ON)
option(PMMLC_PYTHON "Build the Python module" OFF)
option(PMMLC_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(PMMLC_CHECKED "Build with Clang's sanitizers, line coverage and libFuzzer" OFF)
option(PMMLC_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let other checkouts share the cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# Designated initialisers leave out the members that have defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${PMMLC_WERROR}>:-Werror>)
# Scores must have the same bits on every target, so nothing is contracted or reassociated. The other flags
# let loops vectorise and make integer ops total; they change no result.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fwrapv)

# A compiled model keeps only the parts of the runtime that it can reach.
add_compile_options(-ffunction-sections -fdata-sections)
add_compile_definitions(PMMLC_VERSION="${PROJECT_VERSION}")

include(GNUInstallDirs)
file(RELATIVE_PATH PMMLC_BIN_TO_LIB ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
if(NOT PMMLC_BIN_TO_LIB)
  set(PMMLC_BIN_TO_LIB .)
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
include(cmake/embed.cmake)
include(cmake/layers.cmake)
if(PMMLC_CHECKED)
  include(cmake/checked.cmake)
endif()

add_subdirectory(runtime)
add_subdirectory(compiler)
add_subdirectory(src)
if(PMMLC_PYTHON)
  add_subdirectory(python)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

if(PMMLC_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
