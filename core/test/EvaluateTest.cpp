// What mlir-runner cannot judge: faults, undefined values, budgets and the
// interface. scripts/agreement compares the rest with it.
#include "evaluate/Evaluate.h"

#include "dialect/Registry.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

#include <gmock/gmock.h>

namespace explorer::evaluate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Program {
  explicit Program(const std::string &text, Budget budget = {})
      : context(registry(), mlir::MLIRContext::Threading::DISABLED),
        module(mlir::parseSourceString<mlir::ModuleOp>(text, &context)),
        evaluator(budget) {}

  Outcome call(llvm::ArrayRef<Datum> arguments = {}) {
    return evaluator.call(module->lookupSymbol("main"), arguments);
  }

  mlir::MLIRContext context;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  Evaluator evaluator;
};

std::string mainOf(const std::string &body) {
  return R"(func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %one = arith.constant 1 : i32
    %zero = arith.constant 0 : i32
  )" + body +
         "\nreturn\n}\n";
}

/// What @main prints, and then where and why it stops, if it does.
std::string run(const std::string &body, const std::string &others = "",
                Budget budget = {}) {
  Program program(mainOf(body) + others, budget);
  if (!program.module)
    return "invalid";
  Outcome outcome = program.call();
  std::string text;
  for (const Printed &piece : outcome.printed)
    text += piece.text == "\n" ? ";" : piece.text;
  if (outcome.status == Status::Returned)
    return text;
  return text +
         (outcome.status == Status::Undefined     ? nameOf(outcome.fault).str()
          : outcome.status == Status::Unsupported ? "unsupported"
                                                  : "budget") +
         " at " + outcome.op->getName().getStringRef().str();
}

std::vector<int64_t> numbersOf(const Datum &datum) {
  std::vector<int64_t> numbers;
  numbers.reserve(datum.size());
  for (uint64_t nth = 0; nth < datum.size(); ++nth)
    numbers.push_back(datum[nth].bits.getSExtValue());
  return numbers;
}

TEST(Evaluate, ReportsFaultsOfMemoryAtTheirOp) {
  const std::string buffer = "%m = memref.alloc() : memref<4x4xi32>\n";
  const std::string free = "memref.dealloc %m : memref<4x4xi32>\n";
  EXPECT_EQ(run(buffer + "memref.store %one, %m[%c0, %c4] : memref<4x4xi32>"),
            "out-of-bounds at memref.store");
  EXPECT_EQ(
      run(buffer +
          "%v = vector.transfer_read %m[%c0, %c1], %one {in_bounds = [true]}"
          " : memref<4x4xi32>, vector<4xi32>"),
      "out-of-bounds at vector.transfer_read");
  EXPECT_EQ(run(buffer + free +
                "linalg.fill ins(%one : i32) outs(%m : memref<4x4xi32>)"),
            "use-after-free at linalg.fill");
  EXPECT_EQ(run(buffer + free + free), "use-after-free at memref.dealloc");
  EXPECT_EQ(run(R"(%m = memref.alloca_scope -> memref<i32> {
      %a = memref.alloca() : memref<i32>
      memref.alloca_scope.return %a : memref<i32>
    }
    %x = memref.load %m[] : memref<i32>)"),
            "use-after-scope at memref.load");
  EXPECT_EQ(run("%m = memref.alloca() : memref<4x4xi32>\n" + free),
            "invalid-free at memref.dealloc");
  EXPECT_EQ(run(R"(%m = memref.get_global @g : memref<i32>
    memref.store %one, %m[] : memref<i32>)",
                "memref.global constant @g : memref<i32> = dense<3>"),
            "write-to-constant at memref.store");
  EXPECT_EQ(run(R"(%p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i8
    llvm.store %one, %q : i32, !llvm.ptr)"),
            "out-of-bounds at llvm.store");
}

TEST(Evaluate, ReportsFaultsOfArithmeticAndShapes) {
  EXPECT_EQ(run("vector.print %one : i32\n %x = arith.remui %one, %zero : i32"),
            "1;division-by-zero at arith.remui");
  EXPECT_EQ(run(R"(%least = arith.constant -128 : i8
    %minus = arith.constant -1 : i8
    %x = arith.divsi %least, %minus : i8)"),
            "division-overflow at arith.divsi");
  EXPECT_EQ(run("scf.for %i = %c0 to %c4 step %c0 {}"),
            "invalid-operand at scf.for");
  EXPECT_EQ(run(R"(%a = tensor.empty(%c1) : tensor<?xi32>
    %b = tensor.empty(%c4) : tensor<?xi32>
    %c = linalg.copy ins(%a : tensor<?xi32>) outs(%b : tensor<?xi32>) -> tensor<?xi32>)"),
            "shape-mismatch at linalg.copy");
}

TEST(Evaluate, HoldsOpsToTheirPromises) {
  EXPECT_EQ(run(R"(%m = memref.alloc() : memref<4x4xi32>
    %s = memref.subview %m[0, 0][4, %c1][1, 1]
      : memref<4x4xi32> to memref<4x?xi32, strided<[4, 1]>>
    %c = memref.collapse_shape %s [[0, 1]]
      : memref<4x?xi32, strided<[4, 1]>> into memref<?xi32, strided<[?]>>)"),
            "shape-mismatch at memref.collapse_shape");
}

/// The op that breaks a promise in a run that returns, if one does.
std::string promiseBrokenIn(const std::string &body) {
  Program program(mainOf(body));
  Outcome outcome = program.call();
  EXPECT_EQ(outcome.status, Status::Returned);
  return outcome.promise ? outcome.promise->op->getName().getStringRef().str()
                         : "";
}

TEST(Evaluate, NotesPromisesThatChangeNoResult) {
  EXPECT_EQ(
      promiseBrokenIn(
          "%i:2 = affine.delinearize_index %c4 into (2, 2) : index, index"),
      "affine.delinearize_index");
  EXPECT_EQ(promiseBrokenIn(
                "%i:2 = affine.delinearize_index %c4 into (2) : index, index"),
            "");
  EXPECT_EQ(
      promiseBrokenIn(
          "%i = affine.linearize_index disjoint [%c0, %c4] by (4) : index"),
      "affine.linearize_index");
  EXPECT_EQ(
      promiseBrokenIn("%i = affine.linearize_index [%c0, %c4] by (4) : index"),
      "");
  EXPECT_EQ(promiseBrokenIn(R"(%m = memref.alloc() : memref<3xi32>
    %a = memref.subview %m[0][2][1] : memref<3xi32> to memref<2xi32, strided<[1]>>
    %b = memref.subview %m[1][2][1] : memref<3xi32> to memref<2xi32, strided<[1], offset: 1>>
    memref.copy %a, %b : memref<2xi32, strided<[1]>> to memref<2xi32, strided<[1], offset: 1>>)"),
            "memref.copy");
  EXPECT_EQ(promiseBrokenIn(R"(%m = memref.alloc() : memref<3xi32>
    %v = arith.constant dense<1> : vector<2xi32>
    %on = arith.constant dense<true> : vector<2xi1>
    vector.scatter %m[%c0][%v], %on, %v
      : memref<3xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32>)"),
            "vector.scatter");
}

TEST(Evaluate, TracksUndefinedValuesByElement) {
  const std::string half = R"(%e = tensor.empty() : tensor<2xi32>
    %t = tensor.insert %one into %e[%c0] : tensor<2xi32>
    %s = arith.addi %t, %t : tensor<2xi32>
    %v = vector.transfer_read %s[%c0], %zero : tensor<2xi32>, vector<2xi32>
    vector.print %v : vector<2xi32>
    %x = vector.extract %v[1] : i32 from vector<2xi32>
    %b = arith.trunci %x : i32 to i1
  )";
  EXPECT_EQ(run(half + "scf.if %b {}"),
            "( 2, undefined );undefined-value at scf.if");
  EXPECT_EQ(run(R"(%top = arith.constant 2147483647 : i32
    %wraps = arith.addi %top, %one : i32
    %poison = arith.addi %top, %one overflow<nsw> : i32
    %true = arith.constant true
    %chosen = arith.select %true, %wraps, %poison : i32
    vector.print %poison : i32
    vector.print %chosen : i32)"),
            "undefined;-2147483648;");
}

TEST(Evaluate, RefusesOnlyWhatItReaches) {
  const std::string unknown = "%z = spirv.Constant 1 : i32\n";
  EXPECT_EQ(run(unknown), "unsupported at spirv.Constant");
  EXPECT_EQ(run("scf.for %i = %c4 to %c0 step %c1 {" + unknown + "}"), "");
  EXPECT_EQ(run("%x = builtin.unrealized_conversion_cast %one : i32 to f32"),
            "unsupported at builtin.unrealized_conversion_cast");
  EXPECT_EQ(run("call @other() : () -> ()", "func.func private @other()"),
            "unsupported at func.call");
}

TEST(Evaluate, ReadsSparseAndResourceConstants) {
  EXPECT_EQ(
      run(R"(%s = arith.constant sparse<[[2], [0]], [7, 5]> : vector<3xi16>
    %r = arith.constant dense_resource<blob> : vector<2xi16>
    vector.print %s : vector<3xi16>
    vector.print %r : vector<2xi16>)",
          R"({-# dialect_resources: {builtin: {blob: "0x020000000201FFFF"}} #-})"),
      "( 5, 0, 7 );( 258, -1 );");
}

TEST(Evaluate, StopsAtItsBudgets) {
  EXPECT_EQ(run("cf.br ^a\n^a: cf.br ^a\n^b:", "", {1000}),
            "budget at func.func");
  EXPECT_EQ(run("call @main() : () -> ()"), "budget at func.call");
  EXPECT_EQ(run("%t = tensor.empty() : tensor<4000000000x4000000000x9xf32>"),
            "budget at tensor.empty");
  EXPECT_EQ(run("%m = memref.alloc() : memref<9999xf32>", "", {100000, 9999}),
            "budget at memref.alloc");
}

TEST(Evaluate, KeepsEachCallsValuesThroughRecursion) {
  EXPECT_EQ(run(R"(%n = arith.constant 10 : index
    %f = call @fibonacci(%n) : (index) -> index
    vector.print %f : index)",
                R"(func.func @fibonacci(%n: index) -> index {
    %one = index.constant 1
    %small = index.cmp sle(%n, %one)
    cf.cond_br %small, ^done(%n : index), ^more
  ^more:
    %a = index.sub %n, %one
    %b = index.sub %a, %one
    %x = call @fibonacci(%a) : (index) -> index
    %y = call @fibonacci(%b) : (index) -> index
    %sum = index.add %x, %y
    cf.br ^done(%sum : index)
  ^done(%result: index):
    return %result : index
  })"),
            "55;");
}

TEST(Evaluate, UpdatesATensorInPlaceOnlyOnceItIsDead) {
  // A copy in each iteration would take a thousand times the budget.
  EXPECT_EQ(run(R"(%n = arith.constant 100000 : index
    %old = tensor.splat %zero : tensor<100000xi32>
    %new = scf.for %i = %c0 to %n step %c1 iter_args(%t = %old) -> tensor<100000xi32> {
      %odd = arith.index_cast %i : index to i1
      %next = scf.if %odd -> tensor<100000xi32> {
        %u = tensor.insert %one into %t[%i] : tensor<100000xi32>
        scf.yield %u : tensor<100000xi32>
      } else {
        scf.yield %t : tensor<100000xi32>
      }
      scf.yield %next : tensor<100000xi32>
    }
    %a = tensor.extract %old[%c1] : tensor<100000xi32>
    %b = tensor.extract %new[%c1] : tensor<100000xi32>
    vector.print %a : i32
    vector.print %b : i32)",
                "", {2'000'000}),
            "0;1;");
}

TEST(Evaluate, RunsAStructuredOpInOrderWhereItsOperandsOverlap) {
  EXPECT_EQ(run(R"(%m = memref.alloca() : memref<9xi32>
    linalg.fill ins(%one : i32) outs(%m : memref<9xi32>)
    %a = memref.subview %m[0][8][1] : memref<9xi32> to memref<8xi32, strided<[1]>>
    %b = memref.subview %m[1][8][1] : memref<9xi32> to memref<8xi32, strided<[1], offset: 1>>
    linalg.add ins(%a, %a : memref<8xi32, strided<[1]>>, memref<8xi32, strided<[1]>>)
      outs(%b : memref<8xi32, strided<[1], offset: 1>>)
    %v = vector.load %m[%c4] : memref<9xi32>, vector<2xi32>
    vector.print %v : vector<2xi32>)"),
            "( 16, 32 );");
}

TEST(Evaluate, GivesEachThreadItsPrivateVariable) {
  EXPECT_EQ(run(R"(%p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store %one, %p : i32, !llvm.ptr
    %two = arith.constant 2 : i32
    omp.parallel num_threads(%two : i32) private(@first %p -> %mine : !llvm.ptr) {
      %x = llvm.load %mine : !llvm.ptr -> i32
      vector.print %x : i32
      llvm.store %zero, %mine : i32, !llvm.ptr
      omp.terminator
    })",
                R"(omp.private {type = firstprivate} @first : i32 init {
  ^bb0(%original: !llvm.ptr, %mine: !llvm.ptr):
    vector.print str "init "
    omp.yield(%mine : !llvm.ptr)
  } copy {
  ^bb0(%original: !llvm.ptr, %mine: !llvm.ptr):
    %x = llvm.load %original : !llvm.ptr -> i32
    llvm.store %x, %mine : i32, !llvm.ptr
    omp.yield(%mine : !llvm.ptr)
  } dealloc {
  ^bb0(%mine: !llvm.ptr):
    vector.print str "dealloc "
    omp.yield
  })"),
            "init 1;dealloc init 1;dealloc ");
}

TEST(Evaluate, PassesABufferThroughItsLoweredDescriptor) {
  Program program(R"(
  !memref = memref<2xi32, strided<[3], offset: 1>>
  !struct = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  func.func @main(%s: !struct) -> !struct {
    %m = builtin.unrealized_conversion_cast %s : !struct to !memref
    linalg.mul ins(%m, %m : !memref, !memref) outs(%m : !memref)
    return %s : !struct
  })");
  auto type = mlir::MemRefType::get(
      {2}, mlir::IntegerType::get(&program.context, 32),
      mlir::StridedLayoutAttr::get(&program.context, 1, {3}));
  Evaluator &evaluator = program.evaluator;
  Datum buffer = *evaluator.makeBuffer(
      type, {{}, {{llvm::APInt(32, 3)}, {llvm::APInt(32, 5)}}, {2}});
  Datum result = program.call(buffer).results.at(0);
  result.type = type;
  EXPECT_THAT(numbersOf(*evaluator.readBuffer(result)), ElementsAre(9, 25));
  uint64_t aligned = buffer.elements[1].bits.getZExtValue();
  EXPECT_THAT(numbersOf(*evaluator.load(aligned + 16, type.getElementType())),
              ElementsAre(25));
  EXPECT_THAT(program.call().reason, HasSubstr("takes 1"));
  evaluator.reset();
  EXPECT_FALSE(evaluator.readBuffer(result));
}

} // namespace
} // namespace explorer::evaluate
