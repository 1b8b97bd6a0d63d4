# Any build compiles the fuzzers, so that they are linted and keep up. Only Clang can link them.
add_library(fuzz_harness OBJECT agreement.cpp harness.cpp table.cpp)
target_link_libraries(fuzz_harness PUBLIC test_support nlohmann_json::nlohmann_json)

function(add_fuzzer name)
  if(PMMLC_CHECKED)
    add_executable(fuzz_${name} ${name}.cpp ${ARGN})
    target_link_libraries(fuzz_${name} PRIVATE ${PMMLC_FUZZER_RUNTIME})
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp ${ARGN})
  endif()
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
endfunction()

add_fuzzer(pmml xml_mutator.cpp)
add_fuzzer(csv)
add_fuzzer(jsonl)
add_fuzzer(boosters)
add_fuzzer(training)
