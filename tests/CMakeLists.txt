find_package(doctest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(nlohmann_json REQUIRED)

# The tests spend their time in the library, so optimising them would only slow the build.
if(NOT PMMLC_CHECKED)
  add_compile_options(-O0)
endif()

add_library(test_support STATIC support/likely_rows.cpp support/support.cpp)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC pmmlc_tools)
target_compile_definitions(test_support PUBLIC PMMLC_HAS_JIT=$<BOOL:${PMMLC_JIT}>)

add_executable(unit_tests
  unit/api_test.cpp
  unit/csv_test.cpp
  unit/export_test.cpp
  unit/forest_test.cpp
  unit/invariance_test.cpp
  unit/ir_test.cpp
  unit/lifetime_test.cpp
  unit/locale_test.cpp
  unit/main.cpp
  unit/random_model.cpp
  unit/sequence_test.cpp
  unit/stack_test.cpp
  unit/train_test.cpp)
target_link_libraries(unit_tests PRIVATE test_support doctest::doctest)
add_test(NAME unit COMMAND unit_tests)

add_subdirectory(fuzz)
add_subdirectory(allocation)

set(engines interpreter)
if(PMMLC_JIT)
  set(engines interpreter,jit)
endif()
set(program $<TARGET_FILE:pmmlc_cli>)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(PMMLC_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "The folder of conformance cases, if there is one")

add_test(NAME cases COMMAND Python3::Interpreter ${here}/run_cases.py ${program} ${here}/cases --engines ${engines})
foreach(suite cli convert jsonl limits data_files failed_writes names scarcity)
  add_test(NAME ${suite} COMMAND Python3::Interpreter -B ${here}/test_${suite}.py)
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT "PMMLC=${program};PMMLC_ENGINES=${engines}")
endforeach()
foreach(check conformance corpus-kernels broken-models round-trip versions)
  add_test(NAME ${check} COMMAND Python3::Interpreter ${here}/check_corpus.py ${check} ${program} ${PMMLC_SHARED_DIR} --engines ${engines})
  set_tests_properties(${check} PROPERTIES SKIP_RETURN_CODE 77 LABELS slow)
endforeach()

add_test(NAME grammar COMMAND Python3::Interpreter ${here}/check_grammar.py ${program} ${PMMLC_SHARED_DIR})
set_tests_properties(grammar PROPERTIES SKIP_RETURN_CODE 77 LABELS slow)

set(PMMLC_PYTEST "" CACHE FILEPATH "A pytest that has the packages of tests/python/requirements.txt")
function(add_pytest name label)
  add_test(NAME ${name} COMMAND ${PMMLC_PYTEST} -q -p no:cacheprovider ${ARGN} WORKING_DIRECTORY ${here}/python)
  set_tests_properties(${name} PROPERTIES LABELS "${label}" ENVIRONMENT
    "PMMLC=${program};PMMLC_ENGINES=${engines};PMMLC_SHARED=${PMMLC_SHARED_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endfunction()
if(PMMLC_PYTEST)
  add_pytest(validate "" ../test_validate.py)
endif()
if(PMMLC_PYTHON AND PMMLC_PYTEST)
  add_pytest(python "" test_predict.py test_lists.py test_process.py test_training.py test_files.py test_interruption.py)
  add_pytest(c-api "" test_c_api.py test_compile.py)
  add_pytest(spark slow test_spark.py)
  add_pytest(same-results slow test_same_results.py)
  if(PMMLC_CHECKED)
    # Python is not instrumented and never frees all its memory, and the JVM handles its own signals.
    set_tests_properties(python c-api spark same-results PROPERTIES ENVIRONMENT_MODIFICATION
      "LD_PRELOAD=set:${PMMLC_ASAN_RUNTIME}:libstdc++.so.6;ASAN_OPTIONS=string_append::detect_leaks=0:handle_segv=0")
  endif()
endif()
