#include "evaluate/Compiler.h"

using namespace mlir;

namespace explorer::evaluate {

void Handlers::on(std::initializer_list<StringRef> names, Handler handler) {
  for (StringRef name : names)
    entries[name] = {reinterpret_cast<void (*)()>(handler),
                     [](void (*erased)(), Compiler &compiler, Operation *op) {
                       reinterpret_cast<Handler>(erased)(compiler, op);
                     }};
}

void Handlers::ignore(std::initializer_list<StringRef> names) {
  on(names, [](Compiler &, Operation *) {});
}

const Handlers::Entry *Handlers::find(Operation *op) {
  static const Handlers all = [] {
    Handlers handlers;
    for (auto add : {addAffine,
                     addArith,
                     addBufferization,
                     addComplex,
                     addControlFlow,
                     addDma,
                     addGpu,
                     addParallelLoops,
                     addLinalg,
                     addLlvm,
                     addLlvmIntrinsics,
                     addMemRef,
                     addMemRefViews,
                     addTransfers,
                     addOpenMP,
                     addRelayout,
                     addScf,
                     addSparse,
                     addTensor,
                     addTensorGathers,
                     addTosa,
                     addVectorAccesses,
                     addVectorReductions,
                     addVectorShuffles,
                     addWinograd})
      add(handlers);
    return handlers;
  }();
  // An op's own handler comes before that of its whole dialect.
  OperationName name = op->getName();
  StringRef keys[] = {name.getStringRef(), name.getDialectNamespace()};
  if (name.isRegistered())
    for (StringRef key : keys)
      if (auto entry = all.entries.find(key); entry != all.entries.end())
        return &entry->second;
  return nullptr;
}

} // namespace explorer::evaluate
