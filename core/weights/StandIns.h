#pragma once

#include "mlir/IR/Operation.h"
#include "llvm/Support/SaveAndRestore.h"

namespace explorer::weights {

/// Whether a stand-in would do for each of the weights that are directly among
/// these attributes of the op. Most ops insist on inline data, or read it.
bool takesStandIns(mlir::Operation *op, mlir::Attribute attributes);

/// An attribute of an op, as it was before a stand-in took its place.
struct Replaced {
  mlir::Operation *op = nullptr;
  mlir::NamedAttribute attribute;
};

/// Puts a stand-in for each inline constant that counts as weights, where one
/// will do, and keeps the data in the store. With `flags`, it leaves those that
/// they would not print in hexadecimal.
std::vector<Replaced> putStandIns(mlir::Operation *root,
                                  const mlir::OpPrintingFlags *flags = nullptr);

/// While it lives, the IR is printed with names in the place of its weights.
class Shortened {
public:
  explicit Shortened(mlir::Operation *root);
  ~Shortened();
  Shortened(const Shortened &) = delete;
  Shortened &operator=(const Shortened &) = delete;

private:
  llvm::SaveAndRestore<bool> naming;
  std::vector<Replaced> replaced;
};

} // namespace explorer::weights
