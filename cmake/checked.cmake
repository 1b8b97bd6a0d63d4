# One instrumented build serves the sanitizers, the coverage count and the fuzzers.
set(instruments -fsanitize=address,undefined -fprofile-instr-generate)
add_compile_options(${instruments} -fsanitize=fuzzer-no-link -fcoverage-mapping -fno-sanitize-recover=all
  -O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
# Generated code lacks the signature that the first looks for. The second needs visible type information.
add_compile_options(-fno-sanitize=function,vptr)
# Clang warns of what libstdc++ 12's own stable_sort calls.
add_compile_options(-Wno-deprecated-declarations)

function(find_clang_runtime variable file)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${file} OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${variable} ${path} PARENT_SCOPE)
endfunction()
# -fsanitize=fuzzer would link the C++ library ahead of the sanitizers' runtime, which must come first.
find_clang_runtime(PMMLC_FUZZER_RUNTIME libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a)

# The JIT module and Python's share the program's runtime.
find_clang_runtime(PMMLC_ASAN_RUNTIME libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
cmake_path(GET PMMLC_ASAN_RUNTIME PARENT_PATH runtime_folder)
add_link_options(${instruments} -shared-libasan LINKER:-rpath,${runtime_folder} -fuse-ld=lld)

# Under a sanitizer Highway checks its arguments, and reports through its library.
link_libraries(hwy)
