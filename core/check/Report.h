#pragma once

#include "check/Checker.h"
#include "support/Message.h"

/// The answers of Run and Check. wasm-bindings/client/schemas/check.ts defines
/// their shapes.
namespace explorer::check {

/// Finds where in the document an op comes from.
using Locate = llvm::function_ref<std::optional<Place>(mlir::Location)>;

std::optional<protocol::Stop> describe(const std::optional<Stop> &stop,
                                       Locate locate);
protocol::Mismatch describe(const Mismatch &mismatch, Locate locate);
/// Each argument's type, and a text that gives its value: in full if it is
/// short.
protocol::Arguments describeInput(llvm::ArrayRef<std::string> texts,
                                  llvm::ArrayRef<Datum> input,
                                  llvm::ArrayRef<mlir::Type> types);

protocol::Race describe(const evaluate::Race &race, Locate locate);
/// What a checker found, with no verdict on it.
protocol::FunctionVerdict describeEvidence(const Checker &checker,
                                           Locate locate);

} // namespace explorer::check
