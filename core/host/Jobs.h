#pragma once

#include <string>

namespace explorer::host {

/// Serves jobs in forks of this process, so that each starts from its memory as
/// it is now, and sees only `root`. Returns the status of the first that does
/// not finish. On SIGTERM or the parent's death it ends the job, removes `root`
/// and returns.
int serveJobs(const std::string &root, const std::string &directory);

} // namespace explorer::host
