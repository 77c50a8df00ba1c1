find_package(GTest CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(core-tests ${sources})
target_precompile_headers(core-tests PRIVATE <gmock/gmock.h> <llvm/Support/JSON.h>)
target_link_libraries(core-tests PRIVATE explorer-core GTest::gmock_main)
add_test(NAME core COMMAND core-tests --gtest_brief=1)
# MLIR's libraries are not instrumented, so they would not undo the poisoning
# that their inline allocators do in our code.
set_tests_properties(core PROPERTIES
  ENVIRONMENT "ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0")
