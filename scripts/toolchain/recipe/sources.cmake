# Which of upstream's sources are built, and which need special care. Paths are
# relative to llvm/lib or mlir/lib, without ".cpp".

# All of mlir/lib is built but for these folders, which need LLVM's code
# generator or serve other tools, and the exceptions to them.
set(skipped_mlir_folders
  "^(CAPI|TableGen|ExecutionEngine|Reducer|Query|Tools|Target/(LLVM|LLVMIR/Transforms|IRDLToCpp))(/|$)")
set(kept_mlir_folders
  "^Tools/(mlir-opt|mlir-translate|Plugins|mlir-lsp-server|lsp-server-support)$")

set(whole_llvm_libraries
  LLVMSupport LLVMSupportBlake3 LLVMSupportLSP LLVMDemangle LLVMTargetParser
  LLVMCore LLVMBinaryFormat LLVMRemarks LLVMBitstreamReader LLVMFileCheck)

# The two test passes that bug reports use most: -test-lower-to-llvm and
# -test-transform-dialect-erase-schedule. Paths are relative to mlir/test/lib.
set(test_passes
  Dialect/LLVM/TestLowerToLLVM Dialect/Transform/TestTransformDialectInterpreter)

# The infrastructure runs for every op of every dialect, so it is built for
# speed (-O2). So are these libraries, in which a lowering spends its time.
set(hot_libraries
  "^MLIR(Bufferization(Dialect|Transforms)|SCF(Dialect|ToControlFlow)|LinalgDialect|LLVMCommonConversion)$")
# These are mostly generated code that a run only registers, so they are built
# as small as can be (-Oz). The others are built for size (-Os).
set(cold_libraries
  "SPIRV|ROCDL|NVVM|NVGPU|OpenACC|OpenMP|XeGPU|XeVM|AMDGPU|EmitC|Arm|X86|AMX|Wasm|SMT|MPI|Shard|Register|TransformOps")

# Of these libraries, only the sources that translation to LLVM IR needs.
set(partial_llvm_libraries
  LLVMAnalysis LLVMBitReader LLVMFrontendAtomic LLVMFrontendOpenMP
  LLVMTransformUtils)
set(sources_for_translation
  Analysis/AliasAnalysis Analysis/AssumeBundleQueries Analysis/AssumptionCache
  Analysis/BasicAliasAnalysis Analysis/CaptureTracking Analysis/CmpInstAnalysis
  Analysis/ConstantFolding Analysis/DomTreeUpdater
  Analysis/FloatingPointPredicateUtils Analysis/GuardUtils
  Analysis/InstructionSimplify Analysis/Loads Analysis/LoopInfo
  Analysis/MemoryBuiltins Analysis/MemoryDependenceAnalysis
  Analysis/MemoryLocation Analysis/MemorySSA Analysis/MemorySSAUpdater
  Analysis/OverflowInstAnalysis Analysis/PHITransAddr Analysis/TargetLibraryInfo
  Analysis/TargetTransformInfo Analysis/ValueTracking Analysis/VectorUtils
  Bitcode/Reader/BitcodeReader Bitcode/Reader/MetadataLoader
  Bitcode/Reader/ValueList Frontend/Atomic/Atomic Frontend/OpenMP/OMPIRBuilder
  Transforms/Utils/BasicBlockUtils Transforms/Utils/CloneFunction
  Transforms/Utils/CodeExtractor Transforms/Utils/ModuleUtils
  Transforms/Utils/ValueMapper)

# An MLIR library is compiled as one translation unit. These sources stay out of
# it, as they define a static name that a sibling defines too. Where the two are
# in different namespaces there is no error and the wrong one is called, so
# compare the engine with native mlir-opt after any change here.
set(compiled_apart
  Analysis/DataFlow/LivenessAnalysis Conversion/LLVMCommon/ConversionTarget
  Conversion/LLVMCommon/StructBuilder Conversion/LLVMCommon/TypeConverter
  Conversion/SCFToGPU/SCFToGPU Conversion/SCFToGPU/SCFToGPUPass
  Conversion/ShapeToStandard/ConvertShapeConstraints
  Conversion/ShapeToStandard/ShapeToStandard Debug/DebuggerExecutionContextHook
  Dialect/Affine/Transforms/AffineExpandIndexOpsAsAffine
  Dialect/Arith/Transforms/BufferViewFlowOpInterfaceImpl
  Dialect/Arith/Transforms/BufferizableOpInterfaceImpl
  Dialect/Arith/Transforms/UnsignedWhenEquivalent
  Dialect/Bufferization/Transforms/BufferViewFlowAnalysis
  Dialect/Bufferization/Transforms/Bufferize
  Dialect/Bufferization/Transforms/OneShotModuleBufferize
  Dialect/Bufferization/Transforms/OptimizeAllocationLiveness
  Dialect/Bufferization/Transforms/OwnershipBasedBufferDeallocation
  Dialect/ControlFlow/Transforms/BufferizableOpInterfaceImpl
  Dialect/LLVMIR/Transforms/UseDefaultVisibilityPass
  Dialect/Linalg/Transforms/DecomposeLinalgOps
  Dialect/Linalg/Transforms/Detensorize
  Dialect/Linalg/Transforms/ElementwiseOpFusion
  Dialect/Linalg/Transforms/EraseUnusedOperandsAndResults
  Dialect/Linalg/Transforms/TilingInterfaceImpl
  Dialect/Linalg/Transforms/WinogradConv2D
  Dialect/MemRef/Transforms/EmulateNarrowType Dialect/Ptr/IR/PtrTypes
  Dialect/SPIRV/IR/AtomicOps Dialect/SPIRV/IR/CastOps
  Dialect/SPIRV/IR/ControlFlowOps Dialect/SPIRV/IR/CooperativeMatrixOps
  Dialect/SPIRV/IR/DotProductOps Dialect/SPIRV/IR/GroupOps
  Dialect/SPIRV/IR/MemoryOps Dialect/SPIRV/IR/SPIRVDialect
  Dialect/SPIRV/IR/SPIRVGLCanonicalization Dialect/SPIRV/IR/SPIRVOpDefinition
  Dialect/SPIRV/IR/SPIRVOps Dialect/SPIRV/IR/SPIRVParsingUtils
  Dialect/SparseTensor/Transforms/BufferizableOpInterfaceImpl
  Dialect/SparseTensor/Transforms/SparseTensorConversion
  Dialect/SparseTensor/Transforms/Sparsification
  Dialect/SparseTensor/Transforms/Utils/CodegenEnv
  Dialect/SparseTensor/Transforms/Utils/IterationGraphSorter
  Dialect/Tensor/Transforms/RuntimeOpVerification
  Dialect/Vector/Transforms/BufferizableOpInterfaceImpl
  Dialect/Vector/Transforms/VectorInsertExtractStridedSliceRewritePatterns
  Dialect/Vector/Transforms/VectorTransforms
  Dialect/Vector/Transforms/VectorUnroll Dialect/XeGPU/IR/XeGPUDialect
  Dialect/XeGPU/IR/XeGPUOps IR/AffineExpr IR/MLIRContext IR/SymbolTable
  IR/TypeRange IR/TypeUtilities IR/Types IR/Value IR/Verifier IR/Visitors
  Tools/mlir-lsp-server/LSPServer Tools/mlir-lsp-server/MLIRServer
  Transforms/RemoveDeadValues Transforms/SCCP Transforms/SROA
  Transforms/StripDebugInfo Transforms/SymbolDCE Transforms/SymbolPrivatize
  Transforms/TopologicalSort Transforms/Utils/GreedyPatternRewriteDriver
  Transforms/ViewOpGraph)

# These name things that clash with a precompiled header.
set(compiled_without_headers
  Remarks/Remark Remarks/YAMLRemarkParser Remarks/YAMLRemarkSerializer
  Tools/mlir-lsp-server/LSPServer)

# Precompiled headers: for MLIR's infrastructure, its dialects, and LLVM IR.
set(headers_infrastructure
  mlir/IR/Builders.h mlir/IR/BuiltinOps.h mlir/IR/BuiltinTypes.h
  mlir/IR/BuiltinAttributes.h mlir/IR/Dialect.h mlir/IR/DialectImplementation.h
  mlir/IR/OpDefinition.h mlir/IR/OpImplementation.h mlir/IR/PatternMatch.h
  mlir/IR/IRMapping.h mlir/IR/Matchers.h mlir/IR/TypeUtilities.h
  mlir/Bytecode/BytecodeOpInterface.h mlir/Interfaces/SideEffectInterfaces.h
  mlir/Interfaces/InferTypeOpInterface.h mlir/Interfaces/ControlFlowInterfaces.h
  mlir/Interfaces/FunctionInterfaces.h mlir/Pass/Pass.h
  mlir/Transforms/DialectConversion.h
  mlir/Transforms/GreedyPatternRewriteDriver.h llvm/ADT/TypeSwitch.h
  llvm/Support/Debug.h llvm/Support/FormatVariadic.h)
set(headers_dialects
  ${headers_infrastructure} mlir/Dialect/Arith/IR/Arith.h
  mlir/Dialect/Affine/IR/AffineOps.h mlir/Dialect/SCF/IR/SCF.h
  mlir/Dialect/MemRef/IR/MemRef.h mlir/Dialect/Tensor/IR/Tensor.h
  mlir/Dialect/Func/IR/FuncOps.h mlir/Dialect/Vector/IR/VectorOps.h)
set(headers_hot ${headers_dialects})
set(headers_cold ${headers_dialects})
set(headers_llvm
  llvm/IR/IRBuilder.h llvm/IR/Module.h llvm/IR/Instructions.h
  llvm/IR/IntrinsicInst.h llvm/IR/Constants.h llvm/IR/DebugInfoMetadata.h
  llvm/IR/PassManager.h llvm/IR/Dominators.h llvm/Support/CommandLine.h
  llvm/Support/Debug.h llvm/Support/raw_ostream.h)
