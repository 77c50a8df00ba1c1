#pragma once

#include "document/Document.h"

namespace explorer {

/// Runs a document and reports its steps, diagnostics and result as they come.
void reportRun(Document document, Channel &channel);

} // namespace explorer
