cmake_minimum_required(VERSION 3.16)
project(authcsher CXX)
include(openfhe.cmake)

# The float kernels are exact only if the compiler fuses nothing on its own.
add_compile_options(-ffp-contract=off)
include_directories(src/main/cpp)
set(main src/main/cpp)

set(SANITIZE "" CACHE STRING "The sanitizers to build the tests with, as -fsanitize names them")
if(SANITIZE)
  set(sanitizers -fsanitize=${SANITIZE} -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -g1 -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()

function(kernel_set name field)
  add_library(${name} OBJECT ${main}/kernels/kernel_set.cpp)
  target_compile_definitions(${name} PRIVATE KERNEL_SET=k${name}Kernels KERNEL_FIELD=${field})
  target_compile_options(${name} PRIVATE ${ARGN})
endfunction()

kernel_set(Portable IntegerField)
add_library(engine STATIC $<TARGET_OBJECTS:Portable> ${main}/kernels/dispatch.cpp
  ${main}/engine/ring.cpp ${main}/engine/prime_tables.cpp ${main}/engine/fused_engine.cpp
  ${main}/engine/loops.cpp ${main}/exact/integer_slots.cpp ${main}/exact/integer_sum.cpp
  ${main}/bignum/modulus.cpp ${main}/pool/bfv.cpp ${main}/pool/rotation_key.cpp)
target_compile_options(engine PRIVATE -O3)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(avx512 -mavx512f -mavx512dq -mfma)
  kernel_set(Avx2 FloatField -mavx2 -mfma)
  kernel_set(Avx512 FloatField ${avx512})
  kernel_set(Avx512Ifma IntegerField ${avx512} -mavx512ifma)
  target_sources(engine PRIVATE
    $<TARGET_OBJECTS:Avx2> $<TARGET_OBJECTS:Avx512> $<TARGET_OBJECTS:Avx512Ifma>)
  # The IFMA set with its two instructions written out, so that tests cover it on more CPUs.
  kernel_set(EmulatedIfma IntegerField ${avx512})
  set_target_properties(EmulatedIfma PROPERTIES EXCLUDE_FROM_ALL ON)
  set(test_only_kernels $<TARGET_OBJECTS:EmulatedIfma>)
endif()

add_library(ckks STATIC ${main}/ckks/context.cpp ${main}/ckks/keys.cpp ${main}/ckks/ciphertext.cpp
  ${main}/ckks/levels.cpp ${main}/ckks/openfhe_engine.cpp)
target_link_libraries(ckks PUBLIC engine OpenFHE)

add_library(bootstrap STATIC ${main}/bootstrap/bootstrap.cpp ${main}/bootstrap/bootstrap_key.cpp
  ${main}/bootstrap/sine.cpp ${main}/bootstrap/slot_transform.cpp)
target_link_libraries(bootstrap PUBLIC ckks)

# Apart from the rest, because OpenFHE's serialization headers are slow to compile.
add_library(export STATIC ${main}/ckks/export.cpp)
target_link_libraries(export PUBLIC ckks)

add_library(authcsher SHARED ${main}/jni/ckks_methods.cpp ${main}/jni/loop_methods.cpp
  ${main}/jni/bootstrap_methods.cpp ${main}/jni/export_methods.cpp ${main}/jni/modulus_methods.cpp
  ${main}/jni/pool_methods.cpp ${main}/jni/exact_methods.cpp)
target_include_directories(authcsher SYSTEM PRIVATE
  "${JAVA_HOME}/include" "${JAVA_HOME}/include/linux")
target_link_libraries(authcsher PRIVATE bootstrap export)
# It keeps its dependencies loaded for later class loaders, even once its own is collected.
target_link_options(authcsher PRIVATE -Wl,--no-undefined -Wl,-z,nodelete -s)
# Java loads the dependencies first, from the jar, so the library names no folder.
set_target_properties(authcsher PROPERTIES SKIP_BUILD_RPATH ON)

add_executable(kernel_tests EXCLUDE_FROM_ALL ${test_only_kernels} src/test/cpp/main.cpp
  src/test/cpp/arithmetic_test.cpp src/test/cpp/sampling_test.cpp src/test/cpp/pool_test.cpp)
target_link_libraries(kernel_tests PRIVATE ckks)
add_executable(export_test EXCLUDE_FROM_ALL src/test/cpp/export_test.cpp)
target_link_libraries(export_test PRIVATE export)
add_custom_target(check COMMAND kernel_tests COMMAND export_test)
add_executable(race_test EXCLUDE_FROM_ALL src/test/cpp/race_test.cpp)
target_link_libraries(race_test PRIVATE export)
# ThreadSanitizer needs fixed address ranges, which newer kernels' randomization can occupy.
add_custom_target(check_races COMMAND setarch --addr-no-randomize $<TARGET_FILE:race_test>)

# OpenFHE's headers take most of the compile time, so each target reads them once.
set_target_properties(ckks bootstrap authcsher kernel_tests PROPERTIES UNITY_BUILD ON)

# A build for the tests alone has no bundle.
if(NOT BUNDLE)
  return()
endif()
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libgomp.so.1
  OUTPUT_VARIABLE libgomp OUTPUT_STRIP_TRAILING_WHITESPACE)
foreach(library ${libgomp} ${OPENFHE_LIBRARIES})
  get_filename_component(name ${library} NAME)
  configure_file(${library} "${BUNDLE}/${name}" COPYONLY)
endforeach()
# Their licences must travel with the binaries, and stand at the top of their headers.
foreach(header pke/openfhe.h cereal/cereal.hpp)
  get_filename_component(name ${header} NAME_WE)
  execute_process(COMMAND sed "/^#/Q" "${OPENFHE_HOME}/include/openfhe/${header}"
    OUTPUT_FILE "${BUNDLE}/LICENSE-${name}.txt")
endforeach()
set_target_properties(authcsher PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${BUNDLE}")
