// An Emscripten library of the functions that translation to LLVM IR refers to but the recipe
// does not build. All but the offloading entry serve profile data, which MLIR never passes.
const leftOut = [
  "_ZN4llvm10offloading19emitOffloadingEntryERNS_6ModuleENS_6object11OffloadKindEPNS_8ConstantENS_9StringRefEyjyS6_S7_",
  "_ZN4llvm18BlockFrequencyInfo12setBlockFreqEPKNS_10BasicBlockENS_14BlockFrequencyE",
  "_ZN4llvm21BranchProbabilityInfo18setEdgeProbabilityEPKNS_10BasicBlockERKNS_15SmallVectorImplINS_17BranchProbabilityEEE",
  "_ZN4llvm26BlockFrequencyInfoImplBase12Distribution3addERKNS0_9BlockNodeEyNS0_6Weight8DistTypeE",
  "_ZN4llvm26BlockFrequencyInfoImplBase12Distribution9normalizeEv",
  "_ZNK4llvm18BlockFrequencyInfo12getBlockFreqEPKNS_10BasicBlockE",
  "_ZNK4llvm18BlockFrequencyInfo23getProfileCountFromFreqENS_14BlockFrequencyE",
  "_ZNK4llvm21BranchProbabilityInfo18getEdgeProbabilityEPKNS_10BasicBlockES3_",
];

for (const symbol of leftOut)
  addToLibrary({
    [symbol]: () => abort("OpenMP offloading needs a part of LLVM that MLIR Explorer leaves out"),
  });
