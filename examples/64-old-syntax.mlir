// title: IR from an old post
// topic: Debugging a schedule
// about: MLIR's syntax has changed over the years, so IR from an old post or bug report often fails
//   with "custom op is unknown". The error has a note with today's spelling, and a fix. Apply the
//   fixes until it runs.
// flags: --canonicalize
// outcome: error

func @double(%x: i32) -> i32 {
  %two = constant 2 : i32
  %result = muli %x, %two : i32
  br ^exit
^exit:
  return %result : i32
}
