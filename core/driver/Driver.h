#pragma once

#include "document/Sources.h"
#include "record/Recorder.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

namespace explorer {

/// Runs a document through upstream's own MlirOptMain, so that the result is
/// mlir-opt's, while a tracer follows it and a recorder keeps its IR.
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
      : document(document), sources(document), recorder(tracer, sources) {
    tracer.add(recorder);
  }

  /// Writes the final IR to `output`.
  mlir::LogicalResult run(llvm::raw_ostream &output, Listener &listener);

  /// Sees each outermost pipeline, with the schedule, just before it runs.
  std::function<void(mlir::PassManager &, mlir::Operation *root,
                     bool addedInterpreter)>
      onPipeline;

  const Document &document;
  Sources sources;
  Tracer tracer;
  record::Recorder recorder;
  /// The `// -----` chunk that is running, from 0, if several run in turn.
  std::optional<uint64_t> chunk;
  /// How many chunks have been parsed, whatever their marker.
  size_t chunksBegun = 0;
};

/// Sets LLVM's options, printing flags among them, from the document's flags.
/// Pass options go on referring to `arguments`, which must outlive their use.
std::optional<mlir::MlirOptMainConfig>
applyFlags(const Document &document, std::vector<std::string> &arguments,
           Driver::Listener &listener);

/// Registers mlir-opt's flags, once, and returns the heading of its --help.
llvm::StringRef registerFlags();

/// The whole of mlir-opt, on the process's own streams and files. `arguments`
/// lacks the program's name. Like `main`, it can be called only once, and may
/// call `exit`.
int runMlirOpt(llvm::ArrayRef<std::string> arguments);

} // namespace explorer
