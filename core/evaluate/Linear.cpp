#include "evaluate/Linear.h"

#include "evaluate/Memory.h"

namespace explorer::evaluate {
namespace {

/// A pointer so near to its allocation, moved no further, stays with it.
constexpr int64_t pointerReach = int64_t{1} << 37;

/// `a + b * c`.
std::optional<int64_t> addProduct(int64_t a, int64_t b, int64_t c) {
  int64_t product = b;
  if (llvm::isInt<32>(b) && llvm::isInt<32>(c))
    product = b * c;
  else if (c != 1 && llvm::MulOverflow(b, c, product))
    return std::nullopt;
  if (llvm::AddOverflow(a, product, product) || !llvm::isInt<62>(product))
    return std::nullopt;
  return product;
}

} // namespace

uint64_t countWithin(int64_t first, int64_t step, int64_t least,
                     int64_t greatest, uint64_t most) {
  if (first < least || first > greatest)
    return 0;
  if (step == 0)
    return most;
  uint64_t room = step > 0 ? greatest - first : first - least;
  return std::min(most, (room / llvm::AbsoluteValue(step)) + 1);
}

std::optional<int64_t> Forms::evaluate(const Terms &terms) const {
  std::optional<int64_t> sum = 0;
  for (auto [variable, factor] : terms)
    if (sum)
      sum = addProduct(*sum, variables[variable].value, factor);
  return sum;
}

uint32_t Forms::intern(const Terms &terms) {
  if (terms.empty())
    return 0;
  auto [entry, isNew] = numbers.try_emplace(terms, forms.size());
  if (isNew) {
    std::optional<int64_t> value = evaluate(terms);
    hasFailed |= !value;
    forms.push_back({terms, value.value_or(0)});
  }
  return entry->second;
}

Linear Forms::make(const Variable &variable) {
  variables.push_back(variable);
  return {0, intern({{variables.size() - 1, 1}})};
}

Linear Forms::variable(const Cell *cell, unsigned width, bool isCarried) {
  return make(
      {cell, width, 0, 0, llvm::SignExtend64(cell->bits, width), 0, isCarried});
}

Linear Forms::add(Linear a, Linear b, int64_t factor) {
  std::optional<int64_t> offset = addProduct(a.offset, b.offset, factor);
  if (!offset)
    return fail();
  if (b.isConstant() || factor == 0)
    return {*offset, a.form};
  auto [entry, isNew] = sums.try_emplace({a.form, b.form, factor});
  if (isNew) {
    std::map<uint32_t, int64_t> factors(forms[a.form].terms.begin(),
                                        forms[a.form].terms.end());
    for (auto [variable, own] : forms[b.form].terms) {
      std::optional<int64_t> sum = addProduct(factors[variable], own, factor);
      hasFailed |= !sum;
      factors[variable] = sum.value_or(0);
      if (factors[variable] == 0)
        factors.erase(variable);
    }
    entry->second = intern({factors.begin(), factors.end()});
  }
  return {*offset, entry->second};
}

bool Forms::mayMove(Linear a) const {
  return llvm::any_of(forms[a.form].terms, [&](const auto &term) {
    return variables[term.first].mayMove;
  });
}

std::optional<Linear> Forms::multiply(Linear a, Linear b) {
  if (a.isConstant() || mayMove(b))
    std::swap(a, b);
  return mayMove(b) ? std::nullopt : std::optional(scale(a, pin(b)));
}

Linear Forms::divide(Linear a, int64_t divisor) {
  int64_t value = llvm::divideFloorSigned(valueOf(a), divisor);
  if (a.isConstant())
    return value;
  // Dividends that differ by a multiple of the divisor share one variable.
  Linear rest(llvm::mod(a.offset, divisor), a.form);
  int64_t whole = llvm::divideFloorSigned(a.offset, divisor);
  auto [entry, isNew] = quotients.try_emplace({a.form, rest.offset, divisor});
  if (isNew) {
    entry->second =
        make({nullptr, 64, rest, divisor, value - whole, 0, mayMove(a)});
    require(add(rest, entry->second, -divisor), 0, divisor - 1);
  }
  return add(entry->second, whole);
}

Linear Forms::advance(Linear pointer, Linear bytes) {
  require(bytes, -pointerReach, pointerReach);
  uint64_t address = valueOf(pointer);
  if (pointer.isConstant()) {
    require(static_cast<int64_t>(Memory::offsetOf(address)), -pointerReach,
            pointerReach);
  } else {
    auto &[least, greatest] =
        pointers
            .try_emplace({pointer.form, Memory::numberOf(address)},
                         pointer.offset, pointer.offset)
            .first->second;
    least = std::min(least, pointer.offset);
    greatest = std::max(greatest, pointer.offset);
  }
  return add(pointer, bytes);
}

void Forms::require(Linear a, int64_t least, int64_t greatest) {
  int64_t value = valueOf(a);
  hasFailed |= value < least || value > greatest;
  if (a.isConstant() || hasFailed)
    return;
  Form &form = forms[a.form];
  form.least = std::max(form.least, std::max(least, -2 * largest) - a.offset);
  form.greatest =
      std::min(form.greatest, std::min(greatest, 2 * largest) - a.offset);
}

bool Forms::less(Linear a, Linear b) {
  if (a.form == b.form)
    return a.offset < b.offset;
  // A lone variable is guarded itself, whichever side it is on.
  if (a.isConstant() && a.offset < INT64_MAX)
    return !less(b, a.offset + 1);
  Linear gap = add(a, b, -1);
  bool isLess = valueOf(gap) < 0;
  require(gap, isLess ? INT64_MIN : 0, isLess ? -1 : INT64_MAX);
  return isLess;
}

int64_t Forms::pin(Linear a) {
  require(a, valueOf(a), valueOf(a));
  return valueOf(a);
}

void Forms::requireBelow(Linear index, Linear size) {
  require(index, 0, INT64_MAX);
  hasFailed |= !less(index, size);
}

bool Forms::setStep(const Cell *cell, Linear next) {
  const Terms &terms = forms[next.form].terms;
  if (terms.size() != 1 || terms.front().second != 1 ||
      variables[terms.front().first].cell != cell)
    return false;
  variables[terms.front().first].step = next.offset;
  return true;
}

void Forms::finish() {
  auto findStep = [&](Form &form) {
    form.step = 0;
    for (auto [variable, factor] : form.terms) {
      std::optional<int64_t> sum =
          addProduct(form.step, variables[variable].step, factor);
      hasFailed |= !sum;
      form.step = sum.value_or(0);
    }
    return form.step;
  };
  // If the step is no multiple, the guard on the remainder soon ends the run.
  for (Variable &variable : variables)
    if (!variable.cell)
      variable.step =
          findStep(forms[variable.dividend.form]) / variable.divisor;
  llvm::for_each(forms, findStep);
  numbers.clear();
  sums.shrink_and_clear();
  quotients.shrink_and_clear();
}

uint64_t Forms::enter(uint64_t most) {
  for (Variable &variable : variables) {
    if (variable.cell) {
      if (variable.cell->undefined)
        return 0;
      variable.value = llvm::SignExtend64(variable.cell->bits, variable.width);
    } else if (auto value = evaluate(forms[variable.dividend.form].terms)) {
      variable.value = llvm::divideFloorSigned(
          *value + variable.dividend.offset, variable.divisor);
    } else {
      return 0;
    }
  }
  for (Form &form : llvm::drop_begin(forms)) {
    std::optional<int64_t> value = evaluate(form.terms);
    if (!value)
      return 0;
    form.value = *value;
    most = countWithin(*value, form.step, form.least, form.greatest, most);
  }
  for (const auto &[key, offsets] : pointers) {
    Linear least(offsets.first, key.first);
    most = countWithin(static_cast<int64_t>(Memory::offsetOf(valueOf(least))),
                       stepOf(least), -pointerReach,
                       pointerReach - (offsets.second - offsets.first), most);
  }
  return most;
}

} // namespace explorer::evaluate
