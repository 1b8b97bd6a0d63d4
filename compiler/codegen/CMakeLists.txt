find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
llvm_map_components_to_libnames(llvm_libraries orcjit nativecodegen)

# LLVM is linked statically and hidden, because a host process often holds another LLVM.
set(llvm_users emit.cpp jit_module.cpp object_file.cpp target.cpp)
add_library(pmmlc_jit MODULE ${llvm_users} guard.cpp)
# guard.h says why.
set_source_files_properties(${llvm_users} PROPERTIES COMPILE_OPTIONS "-fno-exceptions;-funwind-tables")
pmmlc_expose_folder(pmmlc_jit compiler PRIVATE)
target_include_directories(pmmlc_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(pmmlc_jit PRIVATE pmmlc_runtime ${llvm_libraries})
target_link_options(pmmlc_jit PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--gc-sections LINKER:--as-needed
  LINKER:--no-undefined LINKER:--strip-debug)
# lld lets the unwind records of LLVM's empty functions hide their neighbours', which guard.cpp needs.
target_link_options(pmmlc_jit PRIVATE -fuse-ld=bfd)

if(PMMLC_CHECKED)
  # LLVM's inline allocators would poison memory that its uninstrumented libraries then hand out.
  target_compile_options(pmmlc_jit PRIVATE -fno-sanitize=address)
endif()
