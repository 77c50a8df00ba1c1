// TOSA's convolutions and pools. Each pads a copy of its input, and slides a
// window over that.
#include "evaluate/Tosa.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// The loops are the batch, the output's places, the group of channels, the
/// output channel in it, the window's places, and the input channel in it.
class Window {
public:
  Window(Compiler &compiler, Operation *op);

  /// The input has a batch first and its channels last.
  bool place(const TosaCall &call, ArrayRef<int64_t> kernel, int64_t groups,
             int64_t outputsInGroup);
  /// Makes a padded tensor with that many channels. `inside` is the part that
  /// stands for the input, and `slid` is how the loops read the whole.
  bool surround(const TosaCall &call, int64_t batch, int64_t channels,
                Term filler, View &inside, View &slid) const;
  /// The same for a tensor that is 1 inside and 0 in the padding.
  bool makeMask(const TosaCall &call, Term zero, View &slid) const;
  /// How the loops reach a tensor with the output's places.
  View gathering(const View &output) const;
  View weighing(const View &weights, bool isDepthwise) const;
  bool hasPadding() const {
    return isTransposed || llvm::any_of(pad, [](int64_t n) { return n != 0; });
  }

  Sizes ranges, outputShape;

private:
  size_t group() const { return 1 + stride.size(); }

  bool isTransposed;
  Sizes pad, stride, dilation;
  /// Of the places alone.
  Sizes padded;
  Slice inner;
};

Window::Window(Compiler &compiler, Operation *op)
    : isTransposed(isa<tosa::TransposeConv2DOp>(op)) {
  auto read = [&](StringRef name) {
    auto list = op->getAttrOfType<DenseI64ArrayAttr>(name);
    Sizes values(list ? list.asArrayRef() : ArrayRef<int64_t>());
    if (!llvm::all_of(values, llvm::isInt<24>))
      compiler.refuse("so large a " + name);
    return values;
  };
  pad = read(isTransposed ? "out_pad" : "pad");
  stride = read("stride");
  dilation = read("dilation");
  dilation.resize(stride.size(), 1);
  read("kernel");
}

bool Window::place(const TosaCall &call, ArrayRef<int64_t> kernel,
                   int64_t groups, int64_t outputsInGroup) {
  const Sizes &input = call.in[0].sizes;
  outputShape = {input[0]};
  padded.clear();
  inner = {};
  for (auto [dim, extent] : llvm::enumerate(kernel)) {
    // A transposed convolution spreads its input out, and takes every place.
    int64_t spread = isTransposed ? stride[dim] : 1;
    int64_t step = isTransposed ? 1 : stride[dim];
    int64_t margin = isTransposed ? extent - 1 : 0;
    int64_t before = pad[2 * dim] + margin, after = pad[2 * dim + 1] + margin;
    padded.push_back(before + (input[1 + dim] - 1) * spread + 1 + after);
    int64_t room = padded.back() - 1 - (extent - 1) * dilation[dim];
    if (!call.require(std::min({before, after, room}) >= 0 &&
                          std::min({extent, stride[dim], dilation[dim]}) > 0 &&
                          room % step == 0,
                      "the window"))
      return false;
    outputShape.push_back(room / step + 1);
    inner.offsets.push_back(before);
    inner.sizes.push_back(input[1 + dim]);
    inner.strides.push_back(spread);
  }
  ranges = outputShape;
  ranges.append({groups, outputsInGroup});
  ranges.append(kernel.begin(), kernel.end());
  ranges.push_back(input.back() / groups);
  outputShape.push_back(groups * outputsInGroup);
  return true;
}

bool Window::surround(const TosaCall &call, int64_t batch, int64_t channels,
                      Term filler, View &inside, View &slid) const {
  auto between = [](int64_t first, Sizes middle, int64_t last) {
    middle.insert(middle.begin(), first);
    middle.push_back(last);
    return middle;
  };
  if (!call.makeFilled(between(batch, padded, channels), filler, inside))
    return false;
  slid = inside;
  slid.strides.assign(ranges.size(), 0);
  slid.strides.front() = batch > 1 ? inside.strides.front() : 0;
  // Either each channel is a group, or all are one.
  slid.strides[group()] = slid.strides.back() =
      channels > 1 ? inside.strides.back() : 0;
  for (size_t dim = 0; dim < padded.size(); ++dim) {
    int64_t unit = inside.strides[1 + dim];

    slid.strides[1 + dim] = isTransposed ? unit : times(unit, stride[dim]);
    slid.strides[group() + 2 + dim] = times(unit, dilation[dim]);
  }
  return inside.narrow(call.machine, {between(0, inner.offsets, 0),
                                      between(batch, inner.sizes, channels),
                                      between(1, inner.strides, 1)});
}

bool Window::makeMask(const TosaCall &call, Term zero, View &slid) const {
  View inside;
  Cell one{1};
  return surround(call, 1, 1, zero, inside, slid) &&
         inside.fill(call.machine, &one);
}

View Window::gathering(const View &output) const {
  View view = broadcast(output, output.sizes.size());
  int64_t channel = view.strides.back();
  view.strides.back() = times(channel, ranges[group() + 1]);
  view.strides.push_back(channel);
  view.strides.resize(ranges.size());
  return view;
}

View Window::weighing(const View &weights, bool isDepthwise) const {
  auto first = static_cast<int64_t>(group());
  if (isDepthwise)
    return along(weights, {first + 2, first + 3, first, first + 1},
                 ranges.size());
  View view = broadcast(weights, ranges.size());
  for (size_t dim = 0; isTransposed && dim < padded.size(); ++dim)
    view = reversed(view, group() + 2 + dim);
  return view;
}

/// Copies an operand, less its zero point.
struct Centring {
  Centring(Compiler &compiler, Operation *op, unsigned operand,
           unsigned zeroPoint, Type type)
      : sweep(compiler), operand(operand), zeroPoint(zeroPoint) {
    Term value = sweep.read(scalarOf(op->getOperand(operand)));
    sweep.write(centre(sweep, value,
                       sweep.read(scalarOf(op->getOperand(zeroPoint))), type));
  }
  bool run(const TosaCall &call, const View &into) const {
    return call.require(call.in[zeroPoint].sizes == Sizes{1},
                        "the zero point") &&
           sweep.run(call.machine, into.sizes,
                     {call.in[operand],
                      broadcast(call.in[zeroPoint], into.sizes.size()), into});
  }

  Sweep sweep;
  unsigned operand, zeroPoint;
};

void compileConvolution(Compiler &compiler, Operation *op) {
  Type type = op->getAttrOfType<TypeAttr>("acc_type").getValue();
  Window window(compiler, op);
  Sweep sum(compiler), finish(compiler);
  Term value = sum.read(type);
  Term product = combine(sum, op, Combiner::Product, value, sum.read(type));
  // Padding may be multiplied or skipped, which a weight that is not finite
  // tells apart.
  bool isMasked = product.isFloat() && window.hasPadding();
  Term outside = sum.number(IntegerType::get(op->getContext(), 1), 0);
  if (isMasked)
    product = sum.certainIf(sum.apply("or", {sum.read(outside.type),
                                             sum.test("isfinite", product)}),
                            product);
  sum.write(combine(sum, op, Combiner::Sum, sum.read(type), product));
  sum.setContraction(type, type, type);
  Type resultType = scalarOf(op->getResult(0));
  Term total = finish.convert(finish.read(type), resultType);
  Term bias =
      finish.convert(finish.read(scalarOf(op->getOperand(2))), resultType);
  finish.write(combine(finish, op, Combiner::Sum, total, bias));
  Term zero = sum.number(type, 0);

  emitTosa(
      compiler, op,
      [=, inputs = Centring(compiler, op, 0, 3, type),
       weights = Centring(compiler, op, 1, 4, type),
       rank = size_t{isa<tosa::Conv3DOp>(op) ? 5U : 4U},
       isDepthwise = isa<tosa::DepthwiseConv2DOp>(op)](TosaCall &call) mutable {
        if (!call.requireRanks({rank, rank, 1}))
          return false;
        ArrayRef<int64_t> in = call.in[0].sizes, by = call.in[1].sizes;
        if (!call.require(by[isDepthwise ? 2 : rank - 1] == in.back(),
                          "the weights' shape") ||
            !(isDepthwise
                  ? window.place(call, by.take_front(2), by[2], by[3])
                  : window.place(call, by.slice(1, rank - 2), 1, by[0])))
          return false;
        const Sizes &shape = window.outputShape;
        int64_t biases = call.in[2].sizes[0];
        View inside, slid, centred, sums, out;
        if (!call.require(biases == 1 || biases == shape.back(),
                          "the bias's shape") ||
            !call.make(shape, out) ||
            !window.surround(call, in[0], in.back(), zero, inside, slid) ||
            !inputs.run(call, inside) || !call.makeFilled(by, zero, centred) ||
            !weights.run(call, centred) || !call.makeFilled(shape, zero, sums))
          return false;
        SmallVector<View, 5> views = {slid,
                                      window.weighing(centred, isDepthwise)};
        if (isMasked && !window.makeMask(call, outside, views.emplace_back()))
          return false;
        views.append(2, window.gathering(sums));
        return sum.run(call.machine, window.ranges, views) &&
               finish.run(call.machine, shape,
                          {sums, broadcast(call.in[2], rank), out});
      });
}

bool placePool(Window &window, const TosaCall &call) {
  return call.requireRanks({4}) &&
         window.place(call, call.op->getAttrOfType<DenseI64ArrayAttr>("kernel"),
                      call.in[0].sizes[3], 1);
}

void compileMaxPool(Compiler &compiler, tosa::MaxPool2dOp op) {
  emitTosa(compiler, op,
           [window = Window(compiler, op),
            fold = Fold(compiler, op, Combiner::Maximum, scalarOf(op))](
               TosaCall &call) mutable {
             const View &source = call.in[0];
             View inside, slid, out;
             return placePool(window, call) &&
                    call.make(window.outputShape, out) &&
                    out.fill(call.machine, fold.identity.cells) &&
                    window.surround(call, source.sizes[0], source.sizes[3],
                                    fold.identity, inside, slid) &&
                    source.copyTo(call.machine, inside) &&
                    fold.run(call.machine, window.ranges, slid,
                             window.gathering(out));
           });
}

/// Integers are divided by multiplying with a reciprocal of 31 bits.
std::optional<int64_t> divideByCount(ArrayRef<int64_t> x) {
  if (x[1] <= 0)
    return std::nullopt;
  unsigned bits = llvm::Log2_64_Ceil(x[1]);
  return applyScale(x[0], (((int64_t{1} << 30) + 1) << bits) / x[1], 30 + bits,
                    false);
}

void compileAveragePool(Compiler &compiler, tosa::AvgPool2dOp op) {
  Type type = op.getAccType(), counter = IntegerType::get(op.getContext(), 32);
  Sweep finish(compiler);
  Term total = finish.read(type), count = finish.read(counter);
  Term zeroPoint = finish.read(scalarOf(op.getOutputZp()));
  finish.write(
      total.isFloat()
          ? centre(finish,
                   finish.apply("fdiv", {total, finish.convert(count, type)}),
                   zeroPoint, scalarOf(op))
          : addZeroPoint(finish,
                         finish.compute(type, {total, count}, divideByCount),
                         zeroPoint, scalarOf(op)));
  emitTosa(compiler, op,
           [finish, window = Window(compiler, op),
            inputs = Centring(compiler, op, 0, 1, type),
            sum = Fold(compiler, op, Combiner::Sum, type),
            tally = Fold(compiler, op, Combiner::Sum, counter)](
               TosaCall &call) mutable {
             if (!placePool(window, call) || !call.requireRanks({4, 1, 1}))
               return false;
             const Sizes &shape = window.outputShape;
             Sizes places = window.ranges;
             places[0] = places[3] = 1;
             View inside, slid, mask, sums, counts, out;
             return call.make(shape, out) &&
                    window.surround(call, shape[0], shape[3], sum.identity,
                                    inside, slid) &&
                    inputs.run(call, inside) &&
                    call.makeFilled(shape, sum.identity, sums) &&
                    sum.run(call.machine, window.ranges, slid,
                            window.gathering(sums)) &&
                    window.makeMask(call, tally.identity, mask) &&
                    call.makeFilled({1, shape[1], shape[2], 1}, tally.identity,
                                    counts) &&
                    tally.run(call.machine, places, mask,
                              window.gathering(counts)) &&
                    finish.run(call.machine, shape,
                               {sums, broadcast(counts, 4),
                                broadcast(call.in[2], 4), out});
           });
}

} // namespace

void addTosaWindows(Handlers &handlers) {
  handlers.on({"tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d",
               "tosa.transpose_conv2d"},
              compileConvolution);
  handlers.on<tosa::MaxPool2dOp>(compileMaxPool);
  handlers.on<tosa::AvgPool2dOp>(compileAveragePool);
}

} // namespace explorer::evaluate
