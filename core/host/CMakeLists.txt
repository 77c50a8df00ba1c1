file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(host ${sources})
# CMake's search path would put the system's C++ library before the compiler's.
set_target_properties(host PROPERTIES OUTPUT_NAME mlir-explorer-host SKIP_BUILD_RPATH ON
                                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
target_precompile_headers(host PRIVATE <llvm/Support/JSON.h>)
target_link_libraries(host PRIVATE explorer-core)
explorer_wrapped_symbols(symbols ${sources})
list(TRANSFORM symbols PREPEND -Wl,--wrap=)
target_link_options(host PRIVATE ${symbols})

# A plugin uses the host's one copy of MLIR, so all of that is kept and exported,
# bar the tools and what needs the code generator.
set(whole ${MLIR_LIBRARIES})
list(FILTER whole INCLUDE REGEX "/lib(MLIR[^/]*|LLVMSupport|LLVMCore)\\.a$")
list(FILTER whole EXCLUDE REGEX
     "/libMLIR(ExecutionEngine.*|JitRunner|MlirOptMain|TableGen|TblgenLib|PDLL.*|Reduce.*|Query.*|SparseTensorRuntime)\\.a$")
target_link_options(host PRIVATE -rdynamic -Wl,--gc-sections
                    -Wl,--whole-archive ${whole} -Wl,--no-whole-archive)

# --wrap does not reach a plugin, whose rewrites would go unseen. So the host
# hides the functions of MLIR that it wraps, and a library gives their names to
# the wrappers.
set(observed ${EXPLORER_WRAPPED})
list(FILTER observed INCLUDE REGEX "^_ZNK?4mlir")
list(JOIN observed "; " hidden)
# LLVM's solver is hidden too, which leaves one unreachable call of libz3.
target_link_options(host PRIVATE -Wl,--defsym=Z3_model_to_string=0)
file(CONFIGURE OUTPUT exports.map CONTENT
     "{ local: ${hidden}; _ZN4llvm14CreateZ3SolverEv; Z3_*; };")
target_link_options(host PRIVATE -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
list(TRANSFORM observed REPLACE ".+" "FORWARD(\\0)")
list(JOIN observed "\n" forwards)
file(CONFIGURE OUTPUT Forwards.cpp CONTENT [[
#define FORWARD(name)                                                          \
  extern "C" void __wrap_##name();                                             \
  extern "C" void (*find##name())() { return __wrap_##name; }                  \
  extern "C" void name() __attribute__((ifunc("find" #name)));
@forwards@
]] @ONLY)

# A plugin that was linked to the shared MLIR and LLVM would load second copies.
# These have their names, and are loaded first, so that it does not.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
file(CONFIGURE OUTPUT version.map CONTENT "LLVM_22.1 {};")
function(stand_in name source)
  add_library(${name}-stand-in SHARED ${CMAKE_CURRENT_BINARY_DIR}/${source})
  set_target_properties(${name}-stand-in PROPERTIES OUTPUT_NAME ${name} SOVERSION 22.1
                                                    EXPORT_COMPILE_COMMANDS OFF)
  target_link_options(${name}-stand-in PRIVATE
                      -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/version.map)
  target_compile_definitions(host PRIVATE ${name}_STAND_IN="$<TARGET_FILE:${name}-stand-in>")
  add_dependencies(host ${name}-stand-in)
endfunction()
stand_in(MLIR Forwards.cpp)
stand_in(LLVM Empty.cpp)
