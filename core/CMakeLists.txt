set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(extension ${CMAKE_CURRENT_SOURCE_DIR}/dialect/Extension.td)
mlir_tablegen(${extension} -gen-op-decls ${generated}/Extension.h.inc)
mlir_tablegen(${extension} -gen-op-defs ${generated}/Extension.cpp.inc)

# The types of requests and answers come from the client's schemas.
find_program(NODE node REQUIRED)
set(client ${CMAKE_SOURCE_DIR}/wasm-bindings/client)
file(GLOB schemas CONFIGURE_DEPENDS ${client}/schemas/*.ts)
file(GLOB generator ${CMAKE_SOURCE_DIR}/scripts/protocol/*.ts)
list(TRANSFORM schemas REPLACE ".*/(.*)\\.ts$" "${generated}/protocol/\\1.h" OUTPUT_VARIABLE protocol)
list(APPEND protocol ${generated}/protocol/Protocol.cpp)
add_custom_command(OUTPUT ${protocol} DEPENDS ${schemas} ${client}/document.ts ${generator} VERBATIM
  COMMAND ${NODE} ${CMAKE_SOURCE_DIR}/scripts/protocol/main.ts ${generated}/protocol ${schemas})

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(FILTER sources EXCLUDE REGEX "/core/(test|host)/[^/]*$")
if(EMSCRIPTEN)
  list(FILTER sources EXCLUDE REGEX "/NativeEntry.cpp$")
endif()

# Objects, not an archive: the wraps are referred to only by the linker.
add_library(explorer-core OBJECT ${sources} ${generated}/Extension.h.inc
                                 ${generated}/Extension.cpp.inc ${protocol})
target_include_directories(explorer-core PUBLIC .)
target_include_directories(explorer-core SYSTEM PUBLIC ${generated})
target_link_libraries(explorer-core PUBLIC MLIR::MLIR)
target_precompile_headers(explorer-core PRIVATE
  <mlir/Dialect/Transform/IR/TransformOps.h> <mlir/Pass/PassManager.h>
  <llvm/Support/JSON.h>)
set_source_files_properties(upstream/Private.cpp upstream/Resources.cpp upstream/NativeEntry.cpp
  PROPERTIES COMPILE_OPTIONS -fno-access-control SKIP_PRECOMPILE_HEADERS ON)
# Whether a product is rounded is for the evaluated program to say.
target_compile_options(explorer-core PRIVATE -ffp-contract=off)
# These folders' many small files would each parse the same dialects' headers.
# The tests' build keeps them apart, for clang-tidy.
if(EMSCRIPTEN OR EXPLORER_HOST)
  foreach(folder evaluate reduce)
    file(GLOB group ${folder}/*.cpp)
    set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  set_target_properties(explorer-core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()

# Each EXPLORER_WRAP names a symbol for the linker to redirect.
function(explorer_wrapped_symbols result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(found "")
  set(sentinels 0)
  if(has_assertions)
    set(sentinels 1)
  endif()
  foreach(source IN LISTS ARGN)
    file(READ ${source} text)
    string(REGEX REPLACE "\"[ \n]*EXPLORER_SENTINELS[ \n]*\"" ${sentinels} text "${text}")
    string(REGEX MATCHALL "EXPLORER_WRAP\\([^\"]*\"[^\"]*" wraps "${text}")
    list(APPEND found ${wraps})
  endforeach()
  list(TRANSFORM found REPLACE ".*\"" "")
  set(${result} ${found} PARENT_SCOPE)
endfunction()

list(FILTER sources INCLUDE REGEX "/upstream/[^/]*$")
explorer_wrapped_symbols(EXPLORER_WRAPPED ${sources})
list(TRANSFORM EXPLORER_WRAPPED PREPEND -Wl,--wrap= OUTPUT_VARIABLE wraps)
target_link_options(explorer-core INTERFACE ${wraps})

if(EXPLORER_HOST)
  add_subdirectory(host)
elseif(NOT EMSCRIPTEN)
  add_subdirectory(test)
endif()
