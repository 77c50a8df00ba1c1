# How LLVM is configured for the browser: an initial cache, for `cmake -C`.

macro(configure name value)
  set(${name} "${value}" CACHE STRING "")
endmacro()

configure(LLVM_ENABLE_PROJECTS mlir)
configure(LLVM_HOST_TRIPLE wasm32-unknown-emscripten)
# LLVM insists on a target. Its code generator is not built.
configure(LLVM_TARGETS_TO_BUILD WebAssembly)
configure(CMAKE_BUILD_TYPE MinSizeRel)
# A null dereference does not trap in wasm, so assertions are what stops a run
# that has gone wrong. They also make the best crash messages.
configure(LLVM_ENABLE_ASSERTIONS ON)
# Upstream is not 32-bit clean. The engine's link lowers the result to wasm32.
configure(CMAKE_C_FLAGS -sMEMORY64)
configure(CMAKE_CXX_FLAGS -sMEMORY64)

foreach(feature THREADS PIC ZLIB ZSTD LIBXML2 LIBEDIT LIBPFM BACKTRACES
                CRASH_OVERRIDES BINDINGS OCAMLDOC WARNINGS)
  configure(LLVM_ENABLE_${feature} OFF)
endforeach()
foreach(part TOOLS UTILS TESTS EXAMPLES BENCHMARKS DOCS RUNTIMES)
  configure(LLVM_BUILD_${part} OFF)
endforeach()
foreach(part UTILS TESTS EXAMPLES BENCHMARKS DOCS RUNTIMES)
  configure(LLVM_INCLUDE_${part} OFF)
endforeach()
configure(LLVM_APPEND_VC_REV OFF)
configure(MLIR_ENABLE_EXECUTION_ENGINE OFF)

configure(CMAKE_PROJECT_LLVM_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
