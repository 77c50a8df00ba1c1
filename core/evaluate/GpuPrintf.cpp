#include "evaluate/Calls.h"
#include "evaluate/Gpu.h"
#include "evaluate/Kernel.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace explorer::evaluate {
namespace {

/// `conversion` is such as "%4d", without a length.
std::string formatNumber(StringRef conversion, uint64_t bits, Type type) {
  if (const llvm::fltSemantics *semantics = semanticsOf(type))
    return textOf(
        llvm::format(conversion.str().c_str(), toDouble(bits, *semantics)));
  char letter = conversion.back();
  if (letter == 'c')
    return textOf(
        llvm::format(conversion.str().c_str(), static_cast<int>(bits)));
  if ((letter == 'd' || letter == 'i') && widthOf(type) > 1)
    bits = llvm::SignExtend64(bits, widthOf(type));
  return textOf(llvm::format(
      (conversion.drop_back() + "ll" + Twine(letter)).str().c_str(),
      static_cast<long long>(bits)));
}

void compilePrintf(Compiler &compiler, gpu::PrintfOp op) {
  llvm::Regex pattern(
      "^(%[-+ #0]*[0-9]{0,2}(\\.[0-9]{0,2})?)[hlzjt]*([diouxXcfFeEgG])");
  auto say = [&](StringRef text) {
    if (!text.empty())
      compiler.emit(
          [text](Machine &machine) { return machine.print({text.str()}); });
  };
  ValueRange arguments = op.getArgs();
  for (StringRef rest = op.getFormat(); !rest.empty();) {
    StringRef plain = rest.substr(0, rest.find('%'));
    say(plain);
    rest = rest.drop_front(plain.size());
    if (rest.consume_front("%%")) {
      say("%");
      continue;
    }
    if (rest.empty())
      return;
    SmallVector<StringRef> parts;
    Type type = arguments.empty() ? Type() : arguments.front().getType();
    if (!type || !canPrint(type) || !pattern.match(rest, &parts) ||
        isa<FloatType>(type) != StringRef("fFeEgG").contains(parts[3]))
      return compiler.refuse("this format");
    compiler.emit([type, conversion = (parts[1] + parts[3]).str(),
                   in = compiler.use(arguments.front())](Machine &machine) {
      if (!printNumber(machine, *in, type))
        return false;
      if (!in->undefined)
        machine.outcome.printed.back().text =
            formatNumber(conversion, in->bits, type);
      return true;
    });
    rest = rest.drop_front(parts[0].size());
    arguments = arguments.drop_front();
  }
}

} // namespace

void addGpuPrintf(Handlers &handlers) {
  handlers.on<gpu::PrintfOp>(compilePrintf);
}

} // namespace explorer::evaluate
