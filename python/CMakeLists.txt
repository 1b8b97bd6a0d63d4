find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_STRIP_TRAILING_WHITESPACE OUTPUT_VARIABLE nanobind_ROOT)
find_package(nanobind CONFIG REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

nanobind_add_module(pmmlc_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN pmmlc
  src/capsules.cpp
  src/columns.cpp
  src/long_call.cpp
  src/model.cpp
  src/module.cpp
  src/scores.cpp
  src/training.cpp
  src/values.cpp)
pmmlc_expose_folder(pmmlc_python python PRIVATE)
target_link_libraries(pmmlc_python PRIVATE pmmlc_tools PkgConfig::ZSTD)
target_link_options(pmmlc_python PRIVATE LINKER:--exclude-libs,ALL)

# The build folder holds a whole package, for PYTHONPATH.
set(package ${PROJECT_BINARY_DIR}/python/pmmlc)
set_target_properties(pmmlc_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB linked CONFIGURE_DEPENDS pmmlc/*.py)
foreach(file IN LISTS linked ITEMS ${PROJECT_BINARY_DIR}/pmmlc ${PROJECT_BINARY_DIR}/libpmmlc_jit.so)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
