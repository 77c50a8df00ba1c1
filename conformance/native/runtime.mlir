// What every driver of driver.ts is linked with. It reads inputs from standard input, and runs
// @driver.call on each in a process of its own, so that a crash loses only that one.
//
// An input is a length and then blobs, each a length and its bytes. Outputs go to file 3 as frames:
// a slot, a length and the bytes. The slot -1 ends a run, and holds its wait status.

llvm.func @read(i32, !llvm.ptr, i64) -> i64
llvm.func @write(i32, !llvm.ptr, i64) -> i64
llvm.func @fork() -> i32
llvm.func @waitpid(i32, !llvm.ptr, i32) -> i32
llvm.func @mmap(!llvm.ptr, i64, i32, i32, i32, i64) -> !llvm.ptr
llvm.func @mprotect(!llvm.ptr, i64, i32) -> i32
llvm.func @setrlimit(i32, !llvm.ptr) -> i32
llvm.func @signal(i32, !llvm.ptr) -> !llvm.ptr
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @_exit(i32)

llvm.mlir.global internal @driver.cursor(0 : i64) : i64
llvm.mlir.global internal @driver.top(0 : i64) : i64
// The byte that fresh memory holds.
llvm.mlir.global internal @driver.fill(0 : i8) : i8
// What functions without a body return.
llvm.mlir.global internal @driver.answer(0 : i64) : i64
llvm.mlir.global internal constant @driver.separator("\00")
llvm.mlir.global internal constant @driver.seconds(dense<2> : tensor<2xi64>) : !llvm.array<2 x i64>
llvm.mlir.global internal constant @driver.bytes(dense<400000000> : tensor<2xi64>) : !llvm.array<2 x i64>
llvm.mlir.global internal constant @driver.none(dense<0> : tensor<2xi64>) : !llvm.array<2 x i64>

// Pages of its own, between two that cannot be touched. With an odd fill the memory ends at the
// second of those, and otherwise it begins at the first.
llvm.func @driver.malloc(%size: i64) -> !llvm.ptr {
  %page = llvm.mlir.constant(4096 : i64) : i64
  %mask = llvm.mlir.constant(-4096 : i64) : i64
  %readWrite = llvm.mlir.constant(3 : i32) : i32
  %top = llvm.mlir.addressof @driver.top : !llvm.ptr
  %guard = llvm.load %top : !llvm.ptr -> i64
  %start = llvm.add %guard, %page : i64
  %over = llvm.add %size, %page : i64
  %length = llvm.and %over, %mask : i64
  %end = llvm.add %start, %length : i64
  llvm.store %end, %top : i64, !llvm.ptr
  %pages = llvm.inttoptr %start : i64 to !llvm.ptr
  %status = llvm.call @mprotect(%pages, %length, %readWrite) : (!llvm.ptr, i64, i32) -> i32
  %failed = llvm.trunc %status : i32 to i1
  llvm.cond_br %failed, ^exhausted, ^fill
^exhausted:
  llvm.call @_exit(%readWrite) : (i32) -> ()
  llvm.unreachable
^fill:
  %at = llvm.mlir.addressof @driver.fill : !llvm.ptr
  %fill = llvm.load %at : !llvm.ptr -> i8
  "llvm.intr.memset"(%pages, %fill, %length) <{isVolatile = true}> : (!llvm.ptr, i8, i64) -> ()
  %odd = llvm.trunc %fill : i8 to i1
  %late = llvm.sub %end, %size : i64
  %address = llvm.select %odd, %late, %start : i1, i64
  %memory = llvm.inttoptr %address : i64 to !llvm.ptr
  llvm.return %memory : !llvm.ptr
}

llvm.func @driver.aligned_alloc(%alignment: i64, %size: i64) -> !llvm.ptr {
  %memory = llvm.call @driver.malloc(%size) : (i64) -> !llvm.ptr
  llvm.return %memory : !llvm.ptr
}

// Its first page can no longer be touched.
llvm.func @driver.free(%memory: !llvm.ptr) {
  %page = llvm.mlir.constant(4096 : i64) : i64
  %mask = llvm.mlir.constant(-4096 : i64) : i64
  %none = llvm.mlir.constant(0 : i32) : i32
  %address = llvm.ptrtoint %memory : !llvm.ptr to i64
  %start = llvm.and %address, %mask : i64
  %first = llvm.inttoptr %start : i64 to !llvm.ptr
  llvm.call @mprotect(%first, %page, %none) : (!llvm.ptr, i64, i32) -> i32
  llvm.return
}

llvm.func @driver.copy(%from: !llvm.ptr, %size: i64) -> !llvm.ptr {
  %to = llvm.call @driver.malloc(%size) : (i64) -> !llvm.ptr
  "llvm.intr.memcpy"(%to, %from, %size) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return %to : !llvm.ptr
}

// A copy of the input's next blob.
llvm.func @driver.next() -> !llvm.ptr {
  %cursor = llvm.mlir.addressof @driver.cursor : !llvm.ptr
  %blob = llvm.load %cursor : !llvm.ptr -> !llvm.ptr
  %size = llvm.load %blob {alignment = 1} : !llvm.ptr -> i64
  %bytes = llvm.getelementptr %blob[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %rest = llvm.getelementptr %bytes[%size] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.store %rest, %cursor : !llvm.ptr, !llvm.ptr
  %copy = llvm.call @driver.copy(%bytes, %size) : (!llvm.ptr, i64) -> !llvm.ptr
  llvm.return %copy : !llvm.ptr
}

llvm.func @driver.show(%slot: i64, %bytes: !llvm.ptr, %size: i64) {
  %file = llvm.mlir.constant(3 : i32) : i32
  %sixteen = llvm.mlir.constant(16 : i64) : i64
  %head = llvm.alloca %sixteen x i64 : (i64) -> !llvm.ptr
  %second = llvm.getelementptr %head[8] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %slot, %head : i64, !llvm.ptr
  llvm.store %size, %second : i64, !llvm.ptr
  llvm.call @write(%file, %head, %sixteen) : (i32, !llvm.ptr, i64) -> i64
  llvm.call @write(%file, %bytes, %size) : (i32, !llvm.ptr, i64) -> i64
  llvm.return
}

// Two frames: the descriptor, and the memory from its first element to its last.
llvm.func @driver.showBuffer(%slot: i64, %descriptor: !llvm.ptr, %rank: i64, %bytes: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %sizes = llvm.getelementptr %descriptor[3] : (!llvm.ptr) -> !llvm.ptr, i64
  %strides = llvm.getelementptr %sizes[%rank] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  llvm.br ^test(%zero, %one : i64, i64)
^test(%at: i64, %span: i64):
  %more = llvm.icmp "slt" %at, %rank : i64
  llvm.cond_br %more, ^dimension, ^show(%span : i64)
^dimension:
  %sizeAt = llvm.getelementptr %sizes[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %strideAt = llvm.getelementptr %strides[%at] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %size = llvm.load %sizeAt : !llvm.ptr -> i64
  %stride = llvm.load %strideAt : !llvm.ptr -> i64
  %last = llvm.sub %size, %one : i64
  %reach = llvm.mul %last, %stride : i64
  %wider = llvm.add %span, %reach : i64
  %next = llvm.add %at, %one : i64
  %empty = llvm.icmp "sle" %size, %zero : i64
  llvm.cond_br %empty, ^show(%zero : i64), ^test(%next, %wider : i64, i64)
^show(%elements: i64):
  %baseAt = llvm.getelementptr %descriptor[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %offsetAt = llvm.getelementptr %descriptor[2] : (!llvm.ptr) -> !llvm.ptr, i64
  %base = llvm.load %baseAt : !llvm.ptr -> !llvm.ptr
  %offset = llvm.load %offsetAt : !llvm.ptr -> i64
  %skipped = llvm.mul %offset, %bytes : i64
  %first = llvm.getelementptr %base[%skipped] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %length = llvm.mul %elements, %bytes : i64
  // Memory that is gone must crash here, and not cut a frame short.
  %copy = llvm.call @driver.copy(%first, %length) : (!llvm.ptr, i64) -> !llvm.ptr
  %sixteen = llvm.mlir.constant(16 : i64) : i64
  %head = llvm.mlir.constant(24 : i64) : i64
  %tail = llvm.mul %rank, %sixteen : i64
  %whole = llvm.add %head, %tail : i64
  llvm.call @driver.show(%slot, %descriptor, %whole) : (i64, !llvm.ptr, i64) -> ()
  llvm.call @driver.show(%slot, %copy, %length) : (i64, !llvm.ptr, i64) -> ()
  llvm.return
}

// Leaves the fill where the allocas of the next call will be.
llvm.func @driver.fillStack(%fill: i8) attributes {no_inline} {
  %size = llvm.mlir.constant(131072 : i64) : i64
  %stack = llvm.alloca %size x i8 : (i64) -> !llvm.ptr
  "llvm.intr.memset"(%stack, %fill, %size) <{isVolatile = true}> : (!llvm.ptr, i8, i64) -> ()
  llvm.return
}

llvm.func @driver.child(%input: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %zero = llvm.mlir.constant(0 : i32) : i32
  %seconds = llvm.mlir.addressof @driver.seconds : !llvm.ptr
  llvm.call @setrlimit(%zero, %seconds) : (i32, !llvm.ptr) -> i32
  %fill = llvm.load %input : !llvm.ptr -> i8
  %fillAt = llvm.mlir.addressof @driver.fill : !llvm.ptr
  llvm.store %fill, %fillAt : i8, !llvm.ptr
  %second = llvm.getelementptr %input[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %answer = llvm.load %second : !llvm.ptr -> i64
  %answerAt = llvm.mlir.addressof @driver.answer : !llvm.ptr
  llvm.store %answer, %answerAt : i64, !llvm.ptr
  %blobs = llvm.getelementptr %input[16] : (!llvm.ptr) -> !llvm.ptr, i8
  %cursor = llvm.mlir.addressof @driver.cursor : !llvm.ptr
  llvm.store %blobs, %cursor : !llvm.ptr, !llvm.ptr
  llvm.call @driver.fillStack(%fill) : (i8) -> ()
  llvm.call @driver.call() : () -> ()
  llvm.call @fflush(%null) : (!llvm.ptr) -> i32
  llvm.call @_exit(%zero) : (i32) -> ()
  llvm.unreachable
}

llvm.func @driver.main() {
  %null = llvm.mlir.zero : !llvm.ptr
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %readWrite = llvm.mlir.constant(3 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %killed = llvm.mlir.constant(9 : i32) : i32
  %exhausted = llvm.mlir.constant(768 : i32) : i32
  %lastSignal = llvm.mlir.constant(31 : i32) : i32
  %noFile = llvm.mlir.constant(-1 : i32) : i32
  // MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE
  %private = llvm.mlir.constant(0x4022 : i32) : i32
  %start = llvm.mlir.constant(0 : i64) : i64
  %byte = llvm.mlir.constant(1 : i64) : i64
  %word = llvm.mlir.constant(8 : i64) : i64
  %end = llvm.mlir.constant(-1 : i64) : i64
  %room = llvm.mlir.constant(0x80000000 : i64) : i64
  %cell = llvm.alloca %word x i64 : (i64) -> !llvm.ptr
  // RLIMIT_FSIZE and RLIMIT_CORE
  %bytes = llvm.mlir.addressof @driver.bytes : !llvm.ptr
  %none = llvm.mlir.addressof @driver.none : !llvm.ptr
  llvm.call @setrlimit(%one, %bytes) : (i32, !llvm.ptr) -> i32
  llvm.call @setrlimit(%four, %none) : (i32, !llvm.ptr) -> i32
  %input = llvm.call @mmap(%null, %room, %readWrite, %private, %noFile, %start)
    : (!llvm.ptr, i64, i32, i32, i32, i64) -> !llvm.ptr
  %heap = llvm.call @mmap(%null, %room, %zero, %private, %noFile, %start)
    : (!llvm.ptr, i64, i32, i32, i32, i64) -> !llvm.ptr
  %top = llvm.mlir.addressof @driver.top : !llvm.ptr
  llvm.store %heap, %top : !llvm.ptr, !llvm.ptr
  llvm.br ^signals(%one : i32)
// LLVM's own handlers would take their time over a stack trace.
^signals(%signal: i32):
  llvm.call @signal(%signal, %null) : (i32, !llvm.ptr) -> !llvm.ptr
  %nextSignal = llvm.add %signal, %one : i32
  %moreSignals = llvm.icmp "slt" %signal, %lastSignal : i32
  llvm.cond_br %moreSignals, ^signals(%nextSignal : i32), ^next(%zero : i32)
^next(%endless: i32):
  %got = llvm.call @read(%zero, %cell, %word) : (i32, !llvm.ptr, i64) -> i64
  %more = llvm.icmp "eq" %got, %word : i64
  llvm.cond_br %more, ^fork, ^done
^fork:
  %length = llvm.load %cell : !llvm.ptr -> i64
  llvm.call @read(%zero, %input, %length) : (i32, !llvm.ptr, i64) -> i64
  %child = llvm.call @fork() : () -> i32
  %isChild = llvm.icmp "eq" %child, %zero : i32
  llvm.cond_br %isChild, ^child, ^wait
^child:
  llvm.call @driver.child(%input) : (!llvm.ptr) -> ()
  llvm.unreachable
^wait:
  llvm.call @waitpid(%child, %cell, %zero) : (i32, !llvm.ptr, i32) -> i32
  llvm.call @driver.show(%end, %cell, %word) : (i64, !llvm.ptr, i64) -> ()
  %separator = llvm.mlir.addressof @driver.separator : !llvm.ptr
  llvm.call @write(%one, %separator, %byte) : (i32, !llvm.ptr, i64) -> i64
  // It gives up after four runs that reach the limit on time or on memory.
  %status = llvm.load %cell : !llvm.ptr -> i32
  %isSlow = llvm.icmp "eq" %status, %killed : i32
  %isLarge = llvm.icmp "eq" %status, %exhausted : i32
  %isEndless = llvm.or %isSlow, %isLarge : i1
  %added = llvm.zext %isEndless : i1 to i32
  %total = llvm.add %endless, %added : i32
  %enough = llvm.icmp "eq" %total, %four : i32
  llvm.cond_br %enough, ^done, ^next(%total : i32)
^done:
  llvm.return
}
