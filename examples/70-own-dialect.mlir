// title: Define a dialect, and lower it with PDL
// topic: Your own dialect
// about: The Dialect tab defines two ops in IRDL. The operands of dsp.mac share one constraint, so
//   they must have one type, and the input breaks that: the error's notes lead to the constraint.
//   Change the last argument and its use to f32. Then the schedule's PDL patterns lower both ops
//   to arith, and the Rewrites tab shows each one that applied.
// outcome: error

func.func @energy(%x: f32, %gain: f32, %total: f64) -> f32 {
  %power = "dsp.square"(%x) : (f32) -> f32
  %sum = "dsp.mac"(%power, %gain, %total) : (f32, f32, f64) -> f32
  return %sum : f32
}

// ===== schedule =====
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.pdl {
        pdl.pattern @lower_square : benefit(1) {
          %type = type
          %x = operand
          %square = operation "dsp.square"(%x : !pdl.value) -> (%type : !pdl.type)
          rewrite %square {
            %mul = operation "arith.mulf"(%x, %x : !pdl.value, !pdl.value) -> (%type : !pdl.type)
            replace %square with %mul
          }
        }
        pdl.pattern @lower_mac : benefit(1) {
          %type = type
          %a = operand
          %b = operand
          %sum = operand
          %mac = operation "dsp.mac"(%a, %b, %sum : !pdl.value, !pdl.value, !pdl.value)
            -> (%type : !pdl.type)
          rewrite %mac {
            %mul = operation "arith.mulf"(%a, %b : !pdl.value, !pdl.value) -> (%type : !pdl.type)
            %product = result 0 of %mul
            %add = operation "arith.addf"(%product, %sum : !pdl.value, !pdl.value)
              -> (%type : !pdl.type)
            replace %mac with %add
          }
        }
      }
    } : !transform.any_op
    transform.yield
  }
}

// ===== dialect.irdl.mlir =====
irdl.dialect @dsp {
  irdl.operation @square {
    %f32 = irdl.is f32
    %f64 = irdl.is f64
    %float = irdl.any_of(%f32, %f64)
    irdl.operands(x: %float)
    irdl.results(square: %float)
  }

  // a * b + sum
  irdl.operation @mac {
    %f32 = irdl.is f32
    %f64 = irdl.is f64
    %float = irdl.any_of(%f32, %f64)
    irdl.operands(a: %float, b: %float, sum: %float)
    irdl.results(total: %float)
  }
}
