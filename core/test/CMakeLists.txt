find_package(GTest CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(core-tests ${sources})
target_precompile_headers(core-tests PRIVATE <gmock/gmock.h> <llvm/Support/JSON.h>)
target_link_libraries(core-tests PRIVATE explorer-core GTest::gmock_main Threads::Threads)
# A distribution's LLVM is built with these. They have no unversioned names
# unless their headers are installed, so their files are named.
target_link_libraries(core-tests PRIVATE -l:libz.so.1 -l:libzstd.so.1)
# They also need the system's C library, which may be newer than the compiler's.
find_file(SYSTEM_LIBC libc.so.6 PATHS /lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu
          NO_DEFAULT_PATH REQUIRED)
target_link_libraries(core-tests PRIVATE ${SYSTEM_LIBC})
target_link_options(core-tests PRIVATE -fuse-ld=lld)
add_test(NAME core COMMAND core-tests --gtest_brief=1)
# MLIR's libraries are not instrumented, so they would not undo the poisoning
# that their inline allocators do in our code.
set_tests_properties(core PROPERTIES
  ENVIRONMENT "ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0")
