add_executable(allocation_tests allocation_test.cpp injector.cpp)
target_link_libraries(allocation_tests PRIVATE test_support doctest::doctest)
if(PMMLC_CHECKED)
  # The sanitizers call malloc before they are ready for instrumented code.
  set_source_files_properties(injector.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all COMPILE_DEFINITIONS PMMLC_CHECKED)
endif()

set(seeds ${PROJECT_BINARY_DIR}/seeds)
file(MAKE_DIRECTORY ${seeds})
add_test(NAME seeds COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/../fuzz/seeds.py ${seeds})
add_test(NAME allocation COMMAND allocation_tests WORKING_DIRECTORY ${seeds})
set_tests_properties(seeds PROPERTIES FIXTURES_SETUP seeds LABELS slow)
set_tests_properties(allocation PROPERTIES FIXTURES_REQUIRED seeds LABELS slow)
