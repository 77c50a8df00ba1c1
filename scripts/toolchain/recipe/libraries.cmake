# Included in LLVM's own project. Once that has described its libraries, this
# defines a twin of each one that the engine needs: the same sources and include
# paths, but with precompiled headers, as one translation unit, and with no link
# dependencies to pull in the rest of LLVM.
#
# Targets: wasm-headers, wasm-libraries. Install component: wasm.

include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/costs.cmake)
cmake_path(GET CMAKE_SOURCE_DIR PARENT_PATH monorepo)

function(targets_under directory result)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    targets_under(${child} nested)
    list(APPEND targets ${nested})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# The infrastructure runs for every op of every dialect, so it is built for speed,
# and everything else for size.
function(set_common_options target group)
  target_compile_options(${target} PRIVATE
    -w -fno-exceptions $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>
    -ffile-prefix-map=${monorepo}/= -ffile-prefix-map=${CMAKE_BINARY_DIR}/tools/=
    -ffile-prefix-map=${CMAKE_BINARY_DIR}/include/=llvm/include/)
  if(group MATCHES "^(infrastructure|support)$")
    target_compile_options(${target} PRIVATE -O2)
  endif()
  target_include_directories(${target} PRIVATE
    ${monorepo}/mlir/include ${CMAKE_BINARY_DIR}/tools/mlir/include)
  add_dependencies(${target} wasm-headers)
endfunction()

function(add_precompiled_headers group)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(headers.${group} OBJECT ${CMAKE_BINARY_DIR}/empty.cpp)
  list(TRANSFORM headers_${group} REPLACE ".+" "<\\0>" OUTPUT_VARIABLE headers)
  target_precompile_headers(headers.${group} PRIVATE ${headers})
  set_common_options(headers.${group} ${group})
endfunction()

# Sets the variable `source` to a patched copy. The source tree stays untouched.
function(patch name)
  file(READ ${source} text)
  string(FIND "${text}" "${before_${name}}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "The patch for ${name} no longer applies")
  endif()
  string(REPLACE "${before_${name}}" "${after_${name}}" text "${text}")
  set(patched ${CMAKE_BINARY_DIR}/tools/mlir/lib/${name}.cpp)
  file(WRITE ${patched}.new "${text}")
  file(COPY_FILE ${patched}.new ${patched} ONLY_IF_DIFFERENT)
  set(source ${patched} PARENT_SCOPE)
endfunction()

function(group_of library folder result)
  if(library MATCHES "^LLVM(Support|Demangle|TargetParser|BinaryFormat)")
    set(${result} support PARENT_SCOPE)
  elseif(library MATCHES "^LLVM")
    set(${result} llvm PARENT_SCOPE)
  elseif(folder MATCHES "/mlir/lib(/Dialect|/Conversion|/Target|$)")
    set(${result} dialects PARENT_SCOPE)
  else()
    set(${result} infrastructure PARENT_SCOPE)
  endif()
endfunction()

function(add_twin library cost)
  set(original ${library})
  if(TARGET obj.${library})
    set(original obj.${library})
  endif()
  get_target_property(folder ${original} SOURCE_DIR)
  get_target_property(binary_folder ${original} BINARY_DIR)
  get_target_property(listed ${original} SOURCES)
  list(FILTER listed INCLUDE REGEX "\\.(c|cpp)$")
  if(NOT listed)
    return()
  endif()
  group_of(${library} ${folder} group)

  set(twin wasm.${library})
  add_library(${twin} STATIC)
  set(united 0)
  set(objects 0)
  foreach(source IN LISTS listed)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
    string(REGEX REPLACE "^.*/(llvm|mlir)/lib/(.*)\\.cpp$" "\\2" name ${source})
    if(library IN_LIST partial_llvm_libraries AND NOT name IN_LIST sources_for_translation)
      continue()
    endif()
    if(DEFINED before_${name})
      patch(${name})
    endif()
    target_sources(${twin} PRIVATE ${source})
    if(name IN_LIST compiled_without_headers)
      set_property(SOURCE ${source} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    endif()
    if(library MATCHES "^LLVM" OR name IN_LIST compiled_apart)
      set_property(SOURCE ${source} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
      math(EXPR objects "${objects} + 1")
    else()
      set(united 1)
    endif()
  endforeach()

  set_common_options(${twin} ${group})
  get_property(includes TARGET ${original} PROPERTY INCLUDE_DIRECTORIES)
  get_property(definitions TARGET ${original} PROPERTY COMPILE_DEFINITIONS)
  get_directory_property(folder_definitions DIRECTORY ${folder} COMPILE_DEFINITIONS)
  target_include_directories(${twin} PRIVATE ${folder} ${binary_folder} ${includes})
  target_compile_definitions(${twin} PRIVATE ${definitions} ${folder_definitions})
  if(TARGET headers.${group})
    target_precompile_headers(${twin} REUSE_FROM headers.${group})
  endif()
  set_target_properties(${twin} PROPERTIES
    OUTPUT_NAME ${library} ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/wasm
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    UNITY_BUILD_CODE_AFTER_INCLUDE "#undef DEBUG_TYPE")
  add_dependencies(wasm-libraries ${twin})
  install(TARGETS ${twin} ARCHIVE DESTINATION lib COMPONENT wasm)

  if(cost)
    math(EXPR cost "${cost} * 10")
  else()
    get_target_property(sources ${twin} SOURCES)
    list(LENGTH sources count)
    math(EXPR cost "${cost_per_library} + ${cost_per_source} * ${count}")
  endif()
  math(EXPR cost "${cost} / (${objects} + ${united})")
  file(APPEND ${CMAKE_BINARY_DIR}/costs.txt "${twin} ${cost}\n")
endfunction()

function(add_wasm_targets)
  add_custom_target(wasm-libraries)
  add_custom_target(wasm-headers)
  add_dependencies(wasm-headers mlir-headers intrinsics_gen omp_gen acc_gen
    analysis_gen target_parser_gen vt_gen llvm_vcsrevision_h)
  # Upstream forgets to add some of these to mlir-headers.
  targets_under(${monorepo}/mlir/include/mlir generators)
  list(FILTER generators INCLUDE REGEX "IncGen$")
  add_dependencies(wasm-headers ${generators})

  set(libraries ${whole_llvm_libraries} ${partial_llvm_libraries})
  targets_under(${monorepo}/mlir/lib targets)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(folder ${target} SOURCE_DIR)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${monorepo}/mlir/lib)
    if(folder MATCHES "${skipped_mlir_folders}" AND NOT folder MATCHES "${kept_mlir_folders}")
      continue()
    elseif(type STREQUAL "STATIC_LIBRARY")
      list(APPEND libraries ${target})
    elseif(type STREQUAL "UTILITY" AND NOT target MATCHES "^install-")
      add_dependencies(wasm-headers ${target})
    endif()
  endforeach()

  foreach(group infrastructure dialects llvm)
    add_precompiled_headers(${group})
  endforeach()
  # Ninja starts jobs in the order of their definition.
  file(WRITE ${CMAKE_BINARY_DIR}/costs.txt "")
  foreach(entry IN LISTS library_costs)
    string(REPLACE "=" ";" entry ${entry})
    list(GET entry 0 library)
    list(REMOVE_ITEM libraries ${library})
    add_twin(${entry})
  endforeach()
  foreach(library IN LISTS libraries)
    add_twin(${library} 0)
  endforeach()

  install(DIRECTORY ${monorepo}/llvm/include/ ${monorepo}/mlir/include/
    ${CMAKE_BINARY_DIR}/include/ ${CMAKE_BINARY_DIR}/tools/mlir/include/
    DESTINATION include COMPONENT wasm
    FILES_MATCHING REGEX "\\.(h|inc|def|td)$" PATTERN CMakeFiles EXCLUDE)
  install(FILES ${monorepo}/mlir/LICENSE.TXT DESTINATION . COMPONENT wasm)
endfunction()

cmake_language(DEFER CALL add_wasm_targets)
