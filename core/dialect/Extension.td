#ifndef EXPLORER_EXTENSION
#define EXPLORER_EXTENSION

include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"

def GetParentForOp : Op<Transform_Dialect, "loop.get_parent_for",
    [NavigationTransformOpTrait, MemoryEffectsOpInterface,
     DeclareOpInterfaceMethods<TransformOpInterface>]> {
  let summary = "Finds the loops around the target ops";
  let description = [{
    For each op of `target`, goes outwards through `num_loops` enclosing
    `scf.for` loops, or `affine.for` loops if `affine` is set, and takes the
    last. `num_loops` must be positive; the default, 1, is the innermost loop.
    The result holds each such loop once, in the order in which it was found.

    If a target has too few loops around it, this fails silenceably, with a
    note on that op, and the result is empty. `target` is only read.

    This op belongs to MLIR Explorer. Stock `mlir-opt` does the same with
    `transform.get_parent_op {op_name = "scf.for", nth_parent = 1, deduplicate}`.
  }];

  let arguments = (ins TransformHandleTypeInterface:$target,
                       DefaultValuedAttr<I64Attr, "1">:$num_loops,
                       DefaultValuedAttr<BoolAttr, "false">:$affine);
  let results = (outs TransformHandleTypeInterface:$parent);
  let assemblyFormat =
      "$target attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// The name of the kind of loop that this looks for.
    ::llvm::StringRef getLoopName() {
      return getAffine() ? "affine.for" : "scf.for";
    }
  }];
}

def ApplyPdlPatternsOp : Op<Transform_Dialect, "apply_patterns.pdl",
    [DeclareOpInterfaceMethods<PatternDescriptorOpInterface>, IsolatedFromAbove,
     NoRegionArguments, NoTerminator, SingleBlock, SymbolTable]> {
  let summary = "Rewrite patterns that are written in PDL";
  let description = [{
    Gives the `pdl.pattern` ops in its body to the `transform.apply_patterns`
    around it. That applies them greedily, and keeps handles up to date as ops
    are replaced or erased, which `transform.pdl_match` does not.

    The dialects of the ops that the patterns name are loaded. It is an error
    for a pattern to name an unknown op, or to call a native constraint or
    rewrite.

    This op belongs to MLIR Explorer. Stock `mlir-opt` has nothing like it.
  }];

  let regions = (region SizedRegion<1>:$patterns);
  let assemblyFormat = "attr-dict-with-keyword $patterns";
  let hasVerifier = 1;
}

#endif // EXPLORER_EXTENSION
