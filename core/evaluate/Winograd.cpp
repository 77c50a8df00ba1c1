// Linalg's Winograd transforms. Each multiplies tiles by one matrix from the
// left, and by its transpose from the right.
#include "evaluate/Sweep.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

struct Fractions {
  int64_t rows, columns, denominator;
  std::vector<int> numerators;
};

enum class Transformed : uint8_t { Filter, Input, Output };

/// G, B transposed or A transposed. The ops' documents do not say which points
/// they interpolate at, or how they are scaled. These are upstream's choices.
Fractions matrixOf(linalg::WinogradConv2DFmr size, Transformed what) {
  // clang-format off
  static const Fractions twoByThree[] = {
      {4, 3, 2, {-2, 0, 0,  1, -1, 1,  1, 1, 1,  0, 0, 2}},
      {4, 4, 1, {-1, 0, 1, 0,  0, -1, 1, 0,  0, 1, 1, 0,  0, -1, 0, 1}},
      {2, 4, 1, {1, 1, 1, 0,  0, -1, 1, 1}}};
  static const Fractions fourByThree[] = {
      {6, 3, 12, {12, 0, 0,  -4, 4, -4,  -4, -4, -4,
                  1, -2, 4,  1, 2, 4,  0, 0, 12}},
      {6, 6, 16, {4, 0, -5, 0, 1, 0,  0, 4, -4, -1, 1, 0,  0, -4, -4, 1, 1, 0,
                  0, 4, -2, -4, 2, 0,  0, -4, -2, 4, 2, 0,  0, 4, 0, -5, 0, 1}},
      {4, 6, 1, {4, 8, 8, 4, 4, 0,  0, -8, 8, -8, 8, 0,
                 0, 8, 8, 16, 16, 0,  0, -8, 8, -32, 32, 16}}};
  static const Fractions twoByFive[] = {
      {6, 5, 60, {60, 0, 0, 0, 0,  10, -10, 10, -10, 10,
                  -10, -10, -10, -10, -10,  -16, 8, -4, 2, -1,
                  1, 2, 4, 8, 16,  0, 0, 0, 0, 60}},
      {6, 6, 16, {2, 3, -4, -3, 2, 0,  0, 2, 1, -5, 2, 0,  0, -2, -5, -1, 2, 0,
                  0, 4, -2, -4, 2, 0,  0, -2, -4, 2, 4, 0,  0, 2, 3, -4, -3, 2}},
      {2, 6, 1, {8, 16, 16, 32, 16, 0,  0, -16, 16, -16, 32, 8}}};
  // clang-format on
  return (size == linalg::WinogradConv2DFmr::F_2_3 ? twoByThree
          : size == linalg::WinogradConv2DFmr::F_4_3
              ? fourByThree
              : twoByFive)[static_cast<size_t>(what)];
}

/// Adds to one view the product of a matrix with another, along a dimension.
class MatrixProduct {
public:
  MatrixProduct(Compiler &compiler, const Fractions &matrix, Type from, Type to)
      : sweep(compiler) {
    Type index = IndexType::get(to.getContext());
    Term numerator = sweep.compute(
        index, {sweep.position(index), sweep.position(index)},
        [matrix](ArrayRef<int64_t> at) {
          return matrix.numerators[(at[0] * matrix.columns) + at[1]];
        });
    Term factor = sweep.apply(
        "fdiv", {sweep.convert(numerator, to),
                 sweep.number(to, static_cast<double>(matrix.denominator))});
    Term product =
        sweep.apply("fmul", {factor, sweep.convert(sweep.read(from), to)});
    sweep.write(sweep.apply("fadd", {sweep.read(to), product}, AnyZero));
  }

  bool run(Machine &machine, View from, View to, size_t dim) const {
    Sizes ranges = to.sizes;
    ranges.push_back(from.sizes[dim]);
    from.strides.push_back(std::exchange(from.strides[dim], 0));
    to.strides.push_back(0);
    return sweep.run(machine, ranges,
                     {counting(dim, ranges.size()),
                      counting(to.sizes.size(), ranges.size()), from, to, to});
  }

private:
  Sweep sweep;
};

/// Sees an NHWC image as the places in a tile, the tiles, N and C. `tiled` has
/// those tiles transformed. A tile that was not transformed is one place long.
bool cutIntoTiles(Machine &machine, View &image, const Sizes &tiled,
                  int64_t length, int64_t step) {
  View whole = image;
  image.sizes = {1, 1, tiled[2], tiled[3], whole.sizes[0], whole.sizes[3]};
  image.strides = {whole.strides[1], whole.strides[2], whole.strides[1],
                   whole.strides[2], whole.strides[0], whole.strides[3]};
  for (size_t dim : {0, 1}) {
    int64_t places = whole.sizes[1 + dim];
    if (tiled[dim] != 1) {
      image.sizes[dim] = length;
      image.strides[2 + dim] = times(image.strides[2 + dim], step);
      places = places < length ? 0 : (places - length) / step + 1;
    }
    image.sizes[2 + dim] = places;
  }
  return requireShape(machine, ArrayRef(image.sizes).drop_front(2),
                      ArrayRef(tiled).drop_front(2));
}

template <typename Op, Transformed What>
void compileWinograd(Compiler &compiler, Op op) {
  Value source = op->getOperand(0);
  Type from = getElementTypeOrSelf(source), to = op.getType().getElementType();
  if (!isa<FloatType>(from) || !isa<FloatType>(to))
    return compiler.refuse("a Winograd transform of " + textOf(from));
  Fractions matrix = matrixOf(op.getFmr(), What);
  compiler.emit([matrix, first = MatrixProduct(compiler, matrix, from, to),
                 second = MatrixProduct(compiler, matrix, to, to),
                 step = matrixOf(op.getFmr(), Transformed::Output).rows,
                 input = Shaped(compiler, source),
                 output = Shaped(compiler, op.getOutput(), op.getResult())](
                    Machine &machine) {
    View in, out;
    Cell zero;
    if (!input.open(machine, in) || !output.open(machine, out))
      return false;
    if (What == Transformed::Filter)
      for (Sizes *list : {&in.sizes, &in.strides})
        std::rotate(list->begin(), list->begin() + 1, list->end());
    if ((What == Transformed::Input &&
         !cutIntoTiles(machine, in, out.sizes, matrix.columns, step)) ||
        (What == Transformed::Output
             ? !cutIntoTiles(machine, out, in.sizes, step, step)
             : !out.fill(machine, &zero)))
      return false;
    bool isTall = in.sizes[0] != 1, isWide = in.sizes[1] != 1;
    auto sized = [&](int64_t height, int64_t width) {
      Sizes shape = in.sizes;
      shape[0] = isTall ? height : 1;
      shape[1] = isWide ? width : 1;
      return shape;
    };
    if (!requireShape(machine, in.sizes,
                      sized(matrix.columns, matrix.columns)) ||
        !requireShape(machine, out.sizes, sized(matrix.rows, matrix.rows)))
      return false;
    if (!isTall && !isWide)
      return machine.unsupported("a tile of one element is not supported");
    if (isTall != isWide)
      return first.run(machine, in, out, isWide);
    Tensor halfway;
    if (!makeTensor(machine, sized(matrix.rows, matrix.columns), *out.element,
                    halfway))
      return false;
    View middle(halfway, *out.element);
    return middle.fill(machine, &zero) && first.run(machine, in, middle, 0) &&
           second.run(machine, middle, out, 1);
  });
}

} // namespace

void addWinograd(Handlers &handlers) {
  using Filter = linalg::WinogradFilterTransformOp;
  using Input = linalg::WinogradInputTransformOp;
  using Output = linalg::WinogradOutputTransformOp;
  handlers.on<Filter>(compileWinograd<Filter, Transformed::Filter>);
  handlers.on<Input>(compileWinograd<Input, Transformed::Input>);
  handlers.on<Output>(compileWinograd<Output, Transformed::Output>);
}

} // namespace explorer::evaluate
