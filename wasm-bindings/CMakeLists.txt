add_executable(engine bindings.cpp)
target_link_libraries(engine PRIVATE explorer-core embind)
# Embind knows types by their RTTI. No class of MLIR's comes near it.
target_compile_options(engine PRIVATE -frtti)
set_target_properties(engine PROPERTIES SUFFIX .mjs)
target_link_options(engine PRIVATE
  # A higher level takes Binaryen minutes. Its version is the one that works.
  -O1 -Wno-version-check
  # C++ keeps its 64-bit size_t, and the result is lowered to plain wasm32.
  -sMEMORY64=2
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sINITIAL_HEAP=16MB
  # First in memory, so that overflowing it traps and harms no data.
  -sSTACK_SIZE=16MB -Wl,--stack-first
  --js-library=${CMAKE_CURRENT_SOURCE_DIR}/left-out.js
  -sASSERTIONS=0 -sDYNAMIC_EXECUTION=0 -sTEXTDECODER=2
  # The host instantiates the module and supplies all files, so the same glue
  # serves a browser and Node.
  -sENVIRONMENT=worker -sMODULARIZE -sEXPORT_ES6 -sFORCE_FILESYSTEM
  -sINCOMING_MODULE_JS_API=instantiateWasm,printErr
  # See preinitialize.ts.
  -sEXPORTED_FUNCTIONS=__embind_initialize_bindings
  -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,stackSave,stackRestore)

set(preinitialize ${CMAKE_SOURCE_DIR}/scripts/wasm/preinitialize.ts)
file(GLOB wasm_scripts ${CMAKE_SOURCE_DIR}/scripts/wasm/*.ts)
add_custom_command(OUTPUT ready/engine.wasm DEPENDS engine ${wasm_scripts} VERBATIM
  COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${preinitialize} engine.mjs engine.wasm ready/engine.wasm)
add_custom_target(ready-engine ALL DEPENDS ready/engine.wasm)

find_program(LLVM_TABLEGEN NAMES llvm-tblgen-22 llvm-tblgen NAMES_PER_DIR
             HINTS ENV MLIR_NATIVE_TOOLS REQUIRED)
set(script ${CMAKE_SOURCE_DIR}/scripts/op-docs.ts)
set(extension ${CMAKE_SOURCE_DIR}/core/dialect/Extension.td)
add_custom_command(OUTPUT op-docs.json DEPENDS ${script} ${extension} VERBATIM
  COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${script} ${LLVM_TABLEGEN}
          ${MLIR_INCLUDE_DIR} op-docs.json ${extension})
add_custom_target(op-docs ALL DEPENDS op-docs.json)
