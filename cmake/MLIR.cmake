# Finds MLIR 22 in CMAKE_PREFIX_PATH, as include/ and static libraries in lib/,
# and defines the target MLIR::MLIR. Upstream's package files are not used: the
# wasm build has none, and a distribution's insist on being installed.

find_path(MLIR_INCLUDE_DIR mlir/InitAllDialects.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_path(LLVM_INCLUDE_DIR llvm/Config/abi-breaking.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_library(MLIR_IR_LIBRARY libMLIRIR.a REQUIRED NO_CMAKE_FIND_ROOT_PATH)
# Not from the prefix: an unpacked program runs only through its wrapper.
find_program(MLIR_TABLEGEN NAMES mlir-tblgen-22 mlir-tblgen NAMES_PER_DIR
             HINTS ENV MLIR_NATIVE_TOOLS NO_CMAKE_PATH REQUIRED)

cmake_path(GET MLIR_IR_LIBRARY PARENT_PATH library_directory)
file(GLOB libraries ${library_directory}/libMLIR*.a ${library_directory}/libLLVM*.a)
# The core stands in for what needs LLVM's code generator.
list(FILTER libraries EXCLUDE REGEX
     "libMLIR((NVVM|ROCDL|XeVM)Target|TargetLLVM|TargetLLVMIRTransforms|.*Test.*|CAPI.*)\\.a$")

add_library(MLIR::MLIR INTERFACE IMPORTED)
target_include_directories(MLIR::MLIR INTERFACE ${MLIR_INCLUDE_DIR} ${LLVM_INCLUDE_DIR})
target_link_libraries(MLIR::MLIR INTERFACE ${libraries})
set(MLIR_LIBRARIES ${libraries})

if(NOT EMSCRIPTEN)
  # A distribution's LLVM is built with zlib and zstd, which have no unversioned
  # names unless their headers are installed. It also needs the system's C
  # library, which may be newer than the compiler's.
  find_file(SYSTEM_LIBC libc.so.6 PATHS /lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu
            NO_DEFAULT_PATH REQUIRED)
  target_link_libraries(MLIR::MLIR INTERFACE -l:libz.so.1 -l:libzstd.so.1 ${SYSTEM_LIBC})
  add_link_options(-fuse-ld=lld -pthread)
endif()

# Inline code in the headers must agree with the libraries about assertions.
file(STRINGS ${LLVM_INCLUDE_DIR}/llvm/Config/abi-breaking.h has_assertions
     REGEX "define LLVM_ENABLE_ABI_BREAKING_CHECKS 1")
if(has_assertions)
  target_compile_options(MLIR::MLIR INTERFACE -UNDEBUG)
else()
  target_compile_definitions(MLIR::MLIR INTERFACE NDEBUG)
endif()

function(mlir_tablegen input generator output)
  cmake_path(GET output PARENT_PATH directory)
  file(MAKE_DIRECTORY ${directory})
  add_custom_command(OUTPUT ${output} DEPENDS ${input} VERBATIM
    COMMAND ${MLIR_TABLEGEN} ${generator} -I ${MLIR_INCLUDE_DIR} ${input} -o ${output})
endfunction()
