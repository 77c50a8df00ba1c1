# Seconds that the slowest libraries take to compile. These start first, and weigh
# more in the estimate of the time left. They do not affect what is built, so this
# file is not part of the recipe's hash.
set(library_costs
  MLIRSPIRVDialect=300 MLIRLLVMDialect=150 MLIRROCDLDialect=120
  MLIRLinalgDialect=100 MLIRNVVMDialect=90 LLVMCore=120 MLIRTosaDialect=60
  MLIRLinalgTransforms=100 LLVMSupport=120)
# For every other library, in tenths of a second.
set(cost_per_library 20)
set(cost_per_source 20)
