#include "evaluate/Formula.h"

using namespace mlir;

namespace explorer::evaluate {

Formula::Formula(ArrayRef<AffineExpr> expressions, unsigned dimensions,
                 const Indices &inputs)
    : resultCount(expressions.size()) {
  for (AffineExpr expression : expressions)
    expression.walk([&](AffineExpr part) {
      Term term{part.getKind(), nullptr, 0};
      if (auto dimension = dyn_cast<AffineDimExpr>(part))
        term.input = inputs.cells[dimension.getPosition()];
      else if (auto symbol = dyn_cast<AffineSymbolExpr>(part))
        term.input = inputs.cells[dimensions + symbol.getPosition()];
      else if (auto constant = dyn_cast<AffineConstantExpr>(part))
        term.constant = constant.getValue();
      terms.push_back(term);
    });
  stack.resize(terms.size());
}

bool Formula::evaluate(Meter &meter) const {
  Cell *top = stack.data();
  for (const auto &[kind, input, constant] : terms) {
    if (kind > AffineExprKind::LAST_AFFINE_BINARY_OP) {
      *top++ = input ? *input : cellOf(constant);
      continue;
    }
    Cell right = *--top, &left = top[-1];
    int64_t a = left.index(), b = right.index(), result = 0;
    bool overflows = false;
    if (kind == AffineExprKind::Add)
      overflows = llvm::AddOverflow(a, b, result);
    else if (kind == AffineExprKind::Mul && llvm::isInt<32>(a) &&
             llvm::isInt<32>(b))
      result = a * b;
    else if (kind == AffineExprKind::Mul)
      overflows = llvm::MulOverflow(a, b, result);
    else if (!meter.require(right))
      return false;
    else if (b == 0)
      return meter.fail(Fault::DivisionByZero, "it divides by zero");
    else if (b < 0)
      return meter.fail(Fault::InvalidOperand, "an affine divisor is negative");
    else if (kind == AffineExprKind::Mod)
      result = llvm::mod(a, b);
    else if (kind == AffineExprKind::FloorDiv)
      result = llvm::divideFloorSigned(a, b);
    else
      result = llvm::divideCeilSigned(a, b);
    overflows |= !meter.fitsIndex(result);
    left = {static_cast<uint64_t>(result),
            left.undefined | right.undefined | overflows};
  }
  return meter.spend(terms.size() / 2);
}

bool Formula::read(Meter &meter, Sizes &values) const {
  if (!evaluate(meter))
    return false;
  values.clear();
  for (const Cell &result : results()) {
    if (!meter.require(result))
      return false;
    values.push_back(result.index());
  }
  return true;
}

Linears Formula::trace(Trace &trace) const {
  Forms &forms = trace.forms;
  Linears values;
  for (const auto &[kind, input, constant] : terms) {
    if (kind > AffineExprKind::LAST_AFFINE_BINARY_OP) {
      values.push_back(input ? trace.integer(input) : constant);
      continue;
    }
    Linear right = values.pop_back_val();
    std::optional<Linear> result;
    Linear &left = values.back();
    if (kind == AffineExprKind::Add)
      result = forms.add(left, right);
    else if (kind == AffineExprKind::Mul)
      result = forms.multiply(left, right);
    else if (int64_t divisor = forms.pin(right); divisor <= 0)
      result = std::nullopt;
    else if (kind == AffineExprKind::Mod)
      result = forms.add(left, forms.divide(left, divisor), -divisor);
    else if (kind == AffineExprKind::FloorDiv)
      result = forms.divide(left, divisor);
    else
      result = forms.divide(forms.add(left, divisor - 1), divisor);
    if (!result)
      trace.fail();
    left = result.value_or(0);
  }
  return values;
}

} // namespace explorer::evaluate
