// title: Casts left over after lowering
// topic: Debugging a schedule
// about: Each conversion puts an unrealized_conversion_cast where its types meet unconverted ones,
//   and the last pass removes those that cancel out. Here some survive, because --lower-affine
//   makes new arith ops after arith was converted. The op counts link each leftover to the step
//   that made it. Move --lower-affine to the front, and none is left.
// flags: --convert-arith-to-llvm --lower-affine --finalize-memref-to-llvm --convert-func-to-llvm
//   --reconcile-unrealized-casts
// outcome: ok

func.func @odd_element(%data: memref<64xf32>, %i: index) -> f32 {
  %x = affine.load %data[2 * symbol(%i) + 1] : memref<64xf32>
  %negated = arith.negf %x : f32
  return %negated : f32
}
