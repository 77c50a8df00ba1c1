#include "host/Wire.h"
#include "upstream/Wrap.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/Errno.h"

#include <cstdio>
#include <mutex>
#include <sys/uio.h>
#include <unistd.h>

using namespace llvm;

namespace explorer::host {

constexpr int inbound = 3;
constexpr size_t headerSize = 5;
static int outbound = -1;
static std::string marker;

void openWire(std::string chosen) {
  marker = std::move(chosen);
  outbound = dup(STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  setvbuf(stdout, nullptr, _IONBF, 0);
}

/// Reads no further than it must: the next frame may be for the next process.
static void readExactly(char *into, size_t size) {
  while (size) {
    ssize_t count = sys::RetryAfterSignal(-1, read, inbound, into, size);
    if (count <= 0)
      _exit(orphanedStatus);
    into += count;
    size -= count;
  }
}

Order receive(std::string &content) {
  char header[headerSize];
  readExactly(header, headerSize);
  content.resize(support::endian::read32le(header + 1));
  readExactly(content.data(), content.size());
  return static_cast<Order>(header[0]);
}

void send(Report kind, StringRef content) {
  static std::recursive_mutex turn;
  std::lock_guard<std::recursive_mutex> guard(turn);
  char header[headerSize] = {static_cast<char>(kind)};
  support::endian::write32le(header + 1, content.size());
  iovec parts[] = {{marker.data(), marker.size()},
                   {header, headerSize},
                   {const_cast<char *>(content.data()), content.size()}};
  while (parts[1].iov_len || parts[2].iov_len) {
    ssize_t count = sys::RetryAfterSignal(-1, writev, outbound, +parts, 3);
    if (count < 0)
      _exit(orphanedStatus);
    for (iovec &part : parts) {
      size_t sent = std::min<size_t>(count, part.iov_len);
      part = {static_cast<char *>(part.iov_base) + sent, part.iov_len - sent};
      count -= static_cast<ssize_t>(sent);
    }
  }
}

// Tells what MLIR writes to standard output from the rest of what is printed.
EXPLORER_WRAP(Write, "write", ssize_t, int, const char *, size_t);
ssize_t wrapWrite(int descriptor, const char *bytes, size_t size) {
  if (descriptor != STDOUT_FILENO || outbound < 0)
    return realWrite(descriptor, bytes, size);
  send(Report::Output, {bytes, size});
  return static_cast<ssize_t>(size);
}

} // namespace explorer::host
