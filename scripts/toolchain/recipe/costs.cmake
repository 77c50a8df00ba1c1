# Seconds that the slowest libraries take to compile. These start first, and weigh
# more in the estimate of the time left. They do not affect what is built, so this
# file is not part of the recipe's hash.
set(library_costs
  MLIRSPIRVDialect=107 MLIRLinalgTransforms=106 LLVMSupport=130
  MLIRLLVMDialect=72 LLVMCore=63 MLIRROCDLDialect=58 MLIRNVVMDialect=47
  MLIRLinalgDialect=46 MLIRSparseTensorTransforms=44 MLIRRegisterAllPasses=39
  LLVMAnalysis=34 MLIRIR=32 MLIROpenACCDialect=25 MLIRLinalgTransformOps=25
  MLIRTosaDialect=24)
# For every other library, in tenths of a second.
set(cost_per_library 25)
set(cost_per_source 7)
