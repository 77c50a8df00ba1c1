#include "host/Crashes.h"
#include "host/Wire.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <fstream>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace explorer::host {

constexpr size_t stackBytes = size_t{64} << 20;
static uintptr_t stackTop;

/// The innermost function of MLIR or of a plugin. They are all exported, so the
/// dynamic linker knows their names.
static std::string culprit() {
  void *frames[32];
  int count = backtrace(frames, std::size(frames));
  for (void *frame : ArrayRef(frames, count)) {
    Dl_info info;
    ItaniumPartialDemangler demangler;
    if (!dladdr(frame, &info) || !info.dli_sname ||
        demangler.partialDemangle(info.dli_sname))
      continue;
    StringRef name = demangler.getFunctionName(nullptr, nullptr);
    if (!name.empty() && !name.starts_with("std::") &&
        !name.starts_with("__") && !name.starts_with("llvm::"))
      return " in " + name.str();
  }
  return "";
}

static void onCrash(int signal, siginfo_t *info, void *) {
  // MLIR uses some results of malloc unchecked, so that is a segfault too.
  bool outOfMemory = errno == ENOMEM;
  uintptr_t depth = stackTop - reinterpret_cast<uintptr_t>(info->si_addr);
  if (outOfMemory) {
    send(Report::Crash, "out of memory");
  } else if (signal == SIGSEGV && depth < 2 * stackBytes) {
    send(Report::Crash, "stack overflow");
  } else {
    // What follows allocates, on a heap that may be corrupt.
    alarm(2);
    send(Report::Crash, strsignal(signal) + culprit());
  }
  _exit(128 + signal);
}

static void setLimit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

void catchCrashes(size_t memoryBytes) {
  setLimit(RLIMIT_DATA, memoryBytes);
  setLimit(RLIMIT_FSIZE, memoryBytes);
  setLimit(RLIMIT_STACK, stackBytes);
  setLimit(RLIMIT_CORE, 0);
  install_out_of_memory_new_handler();
  // If the machine runs out first, this is the process to lose.
  std::ofstream("/proc/self/oom_score_adj") << 1000;

  stackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  static char spare[size_t{256} << 10];
  stack_t stack{spare, 0, sizeof(spare)};
  sigaltstack(&stack, nullptr);
  // The first backtrace loads a library, which a job may not do.
  void *frame;
  backtrace(&frame, 1);
  struct sigaction action{};
  action.sa_sigaction = onCrash;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  for (int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT})
    sigaction(signal, &action, nullptr);
}

} // namespace explorer::host
