#pragma once

#include "document/Sources.h"
#include "trace/ChangeDetector.h"
#include "trace/Tracer.h"

namespace explorer {

/// Runs a document through upstream's own MlirOptMain, so that the result is
/// mlir-opt's, while a tracer follows it.
class Driver {
public:
  /// Hears of what is said during the run.
  class Listener {
  public:
    virtual ~Listener() = default;
    virtual void onDiagnostic(const mlir::Diagnostic &) {}
    /// What the driver itself has to say about the document.
    virtual void onMessage(const Message &) {}
  };

  /// `document` must have been prepared, and outlive this.
  explicit Driver(const Document &document)
      : document(document), sources(document) {}

  /// Writes the final IR to `output`.
  mlir::LogicalResult run(llvm::raw_ostream &output, Listener &listener);

  const Document &document;
  Sources sources;
  Tracer tracer;
  /// Does nothing until it is added to the tracer.
  ChangeDetector changes;
  /// Set it to skip mlir-opt's verifier, where an earlier run has passed that.
  bool isKnownToVerify = false;
  /// Whether the flags leave mlir-opt's verifier on. `run` sets them.
  bool verifiesInput = true;
  bool verifiesPasses = true;
};

/// Registers mlir-opt's flags, once, and returns the heading of its --help.
llvm::StringRef registerFlags();

/// The whole of mlir-opt, on the process's own streams and files. `arguments`
/// lacks the program's name. Like `main`, it can be called only once, and may
/// call `exit`.
int runMlirOpt(llvm::ArrayRef<std::string> arguments);

} // namespace explorer
