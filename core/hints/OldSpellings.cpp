// The one table of old op names.

#include "hints/OldSpellings.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace explorer {

namespace {
struct Row {
  /// "std." also stands for no prefix at all, as it was the default dialect.
  StringRef oldPrefix;
  StringRef newPrefix;
  /// Each is "name", or "old:new" where more than the prefix changed.
  StringRef names;
  StringRef advice = "";
  bool mechanical = true;
  StringRef pattern = "";
  StringRef replacement = "";
};
} // namespace

static ArrayRef<Row> table() {
  static const std::vector<Row> rows{
      {"std.", "func.", "func call call_indirect return"},
      {"builtin.", "func.", "func"},
      {"std.", "cf.", "br cond_br switch assert"},
      {"std.", "arith.",
       "constant addi addf subi subf muli mulf divf remf negf cmpi cmpf select "
       "index_cast sitofp uitofp fptosi fptoui bitcast trunci maxsi minsi maxui "
       "minui and:andi or:ori xor:xori divi_signed:divsi divi_unsigned:divui "
       "remi_signed:remsi remi_unsigned:remui divis:divsi diviu:divui remis:remsi "
       "remiu:remui ceildivi_signed:ceildivsi floordivi_signed:floordivsi "
       "shift_left:shli shift_right_signed:shrsi shift_right_unsigned:shrui "
       "sexti:extsi zexti:extui fpext:extf fptrunc:truncf maxf:maximumf "
       "minf:minimumf"},
      {"arith.", "arith.", "maxf:maximumf minf:minimumf",
       ", or the maxnumf or minnumf that ignores a NaN"},
      {"std.", "math.",
       "absf ceilf:ceil floorf:floor copysign cos sin exp exp2 log log2 log10 "
       "powf rsqrt sqrt tanh atan atan2 fmaf:fma"},
      {"math.", "math.", "abs:absf"},
      {"std.", "memref.",
       "alloc alloca dealloc load store view subview prefetch dma_start dma_wait "
       "assume_alignment transpose generic_atomic_rmw atomic_yield "
       "memref_cast:cast memref_reshape:reshape "
       "memref_reinterpret_cast:reinterpret_cast global_memref:global "
       "get_global_memref:get_global"},
      {"std.", "memref.", "dim rank atomic_rmw",
       ", or for a tensor the tensor dialect's op; a dimension is an operand",
       false},
      {"std.", "tensor.",
       "extract_element:extract tensor_cast:cast subtensor:extract_slice "
       "subtensor_insert:insert_slice dynamic_tensor_from_elements:generate"},
      {"std.", "tensor.", "tensor_from_elements:from_elements splat",
       ", with the tensor's type", false},
      {"std.", "bufferization.",
       "tensor_load:to_tensor tensor_to_memref:to_buffer",
       ", with both types: 'A to B'", false},
      {"memref.", "bufferization.",
       "tensor_load:to_tensor buffer_cast:to_buffer tensor_store:materialize_in_destination",
       ", with both types", false},
      {"bufferization.", "bufferization.", "to_memref:to_buffer",
       ", with both types: 'tensor to memref'"},
      {"loop.", "scf.", "for if parallel yield terminator:yield reduce.return"},
      {"loop.", "scf.", "reduce",
       ", which now ends the loop and takes all of its reductions", false},
      {"affine.", "affine.", "terminator:yield"},
      {"scf.", "scf.",
       "foreach_thread:forall foreach_thread.perform_concurrently:forall.in_parallel"},
      {"linalg.", "tensor.", "init_tensor:empty",
       ", with only the dynamic sizes in parentheses", false},
      {"linalg.", "tensor.",
       "pad_tensor:pad tensor_collapse_shape:collapse_shape"},
      {"linalg.", "linalg.", "indexed_generic:generic",
       ", with linalg.index for the indices", false},
      {"linalg.", "linalg.",
       "elemwise_unary:elementwise elemwise_binary:elementwise",
       ", with a 'kind'", false},
      {"linalg.", "linalg.",
       "matmul_transpose_a:matmul matmul_transpose_b:matmul",
       ", with 'indexing_maps'", false},
      {"tensor.", "linalg.", "pack unpack"},
      {"vector.", "vector.", "splat:broadcast",
       ", with both types: 'f32 to vector<4xf32>'", false},
      {"vector.", "vector.", "extractelement:extract insertelement:insert",
       ", with the position in brackets", false},
      {"llvm.mlir.", "llvm.mlir.", "null:zero"},
      {"omp.reduction.", "omp.", "declare:declare_reduction"},
      {"transform.structured.", "transform.structured.",
       "tile:tile_using_for tile_to_scf_for:tile_using_for",
       ", with 'tile_sizes' before the sizes", true,
       R"(^( +%[^][ ]+) *(tile_sizes *)?\[)", R"(\1 tile_sizes [)"},
      {"transform.structured.", "transform.structured.",
       "tile_to_forall_op:tile_using_forall tile_to_foreach_thread_op:tile_using_forall",
       ", whose results are the tiled op and then the loop", false},
      {"transform.structured.", "transform.structured.",
       "masked_vectorize:vectorize tile_reduction_using_scf:tile_reduction_using_for"},
      {"transform.", "transform.", "split_handles:split_handle",
       ", without 'in [N]'", true, R"(^( +%[^ ]+) +in +\[[0-9]+\])", R"(\1)"},
      {"transform.", "transform.", "get_closest_isolated_parent:get_parent_op",
       ", with {isolated_from_above}", true, R"(^( +%[^ :]+) *:)",
       R"(\1 {isolated_from_above, deduplicate} :)"},
      {"transform.", "transform.",
       "test_print_remark_at_operand:debug.emit_remark_at"},
      // Not an op, but the parser takes it for one where omp.private has ended.
      {"omp.private ", "", "alloc:init",
       ", with two arguments: the original, and the copy that has been allocated for it",
       true,
       "^([^^]*\\^[^(]*\\(%[^:]*:([^\n]*))\\) *:", R"(\1, %private:\2):)"},
  };
  return rows;
}

std::optional<Spelling> todaysSpellingOf(StringRef oldName) {
  for (const Row &row : table()) {
    StringRef rest = oldName;
    if (!rest.consume_front(row.oldPrefix) &&
        (row.oldPrefix != "std." || rest.contains('.')))
      continue;
    for (StringRef entry : split(row.names, ' ')) {
      auto [before, after] = entry.split(':');
      if (before == rest)
        return Spelling{
            (row.newPrefix + (after.empty() ? before : after)).str(),
            row.advice, row.mechanical, row.pattern, row.replacement};
    }
  }
  return std::nullopt;
}

} // namespace explorer
