// chroot would do all this, but takes a user namespace, which Ubuntu and
// containers deny. So each function by which LLVM names a file is wrapped.

#include "host/Confinement.h"
#include "upstream/Wrap.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;

namespace explorer::host {

static std::string root;
static std::string directory;

bool hasLandlock() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0,
                 LANDLOCK_CREATE_RULESET_VERSION) > 0;
}

static void restrictTo(const std::string &folder) {
  constexpr uint64_t everything = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
  constexpr uint64_t files =
      LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE;
  landlock_ruleset_attr handled{everything};
  int rules = static_cast<int>(
      syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0));
  auto allow = [&](const char *path, uint64_t access) {
    landlock_path_beneath_attr rule{access, open(path, O_PATH)};
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
  };
  allow("/dev/null", files);
  allow(folder.c_str(),
        files | LANDLOCK_ACCESS_FS_READ_DIR | LANDLOCK_ACCESS_FS_MAKE_DIR |
            LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_DIR |
            LANDLOCK_ACCESS_FS_REMOVE_FILE);
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (syscall(SYS_landlock_restrict_self, rules, 0))
    report_fatal_error("Landlock did not confine the job", false);
  close(rules);
}

void confine(const std::string &chosenRoot, const std::string &chosen) {
  if (hasLandlock())
    restrictTo(chosenRoot);
  root = chosenRoot;
  directory = chosen;
  // LLVM takes the working directory from here.
  setenv("PWD", directory.c_str(), 1);
}

/// The root holds no links, so ".." can be worked out from the name alone.
static std::string translated(StringRef name) {
  if (root.empty() || name.empty() || name == "/dev/null")
    return name.str();
  // Never two slashes at the start: LLVM would keep "//.." as a host's name.
  SmallString<256> path(name.starts_with("/") ? "/." : directory);
  path.append({"/", name});
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return root + path.c_str();
}

#define TRANSLATE(Name, Result)                                                \
  Result wrap##Name(const char *path) {                                        \
    return real##Name(translated(path).c_str());                               \
  }
#define TRANSLATE_WITH(Name, Argument)                                         \
  int wrap##Name(const char *path, Argument argument) {                        \
    return real##Name(translated(path).c_str(), argument);                     \
  }

EXPLORER_WRAP(OpenDirectory, "opendir", void *, const char *);
TRANSLATE(OpenDirectory, void *)
EXPLORER_WRAP(ChangeDirectory, "chdir", int, const char *);
TRANSLATE(ChangeDirectory, int)
EXPLORER_WRAP(Remove, "remove", int, const char *);
TRANSLATE(Remove, int)
EXPLORER_WRAP(Unlink, "unlink", int, const char *);
TRANSLATE(Unlink, int)
EXPLORER_WRAP(Stat, "stat", int, const char *, void *);
TRANSLATE_WITH(Stat, void *)
EXPLORER_WRAP(LinkStat, "lstat", int, const char *, void *);
TRANSLATE_WITH(LinkStat, void *)
EXPLORER_WRAP(DiskStat, "statfs", int, const char *, void *);
TRANSLATE_WITH(DiskStat, void *)
EXPLORER_WRAP(Access, "access", int, const char *, int);
TRANSLATE_WITH(Access, int)
EXPLORER_WRAP(MakeDirectory, "mkdir", int, const char *, mode_t);
TRANSLATE_WITH(MakeDirectory, mode_t)
EXPLORER_WRAP(ChangeMode, "chmod", int, const char *, mode_t);
TRANSLATE_WITH(ChangeMode, mode_t)

EXPLORER_WRAP(Open, "open", int, const char *, int, mode_t);
int wrapOpen(const char *path, int flags, mode_t mode) {
  if (StringRef(path) == "/dev/stdout" || StringRef(path) == "/dev/stderr")
    return dup(STDERR_FILENO);
  return realOpen(translated(path).c_str(), flags, mode);
}

EXPLORER_WRAP(Rename, "rename", int, const char *, const char *);
int wrapRename(const char *from, const char *to) {
  return realRename(translated(from).c_str(), translated(to).c_str());
}

EXPLORER_WRAP(ReadLink, "readlink", ssize_t, const char *, char *, size_t);
ssize_t wrapReadLink(const char *path, char *target, size_t size) {
  return realReadLink(translated(path).c_str(), target, size);
}

EXPLORER_WRAP(RealPath, "realpath", char *, const char *, char *);
char *wrapRealPath(const char *path, char *result) {
  result = realRealPath(translated(path).c_str(), result);
  StringRef inside = result;
  if (inside.consume_front(root) && result)
    memmove(result, inside.data(), inside.size() + 1);
  return result;
}

EXPLORER_WRAP(Load, "dlopen", void *, const char *, int);
void *wrapLoad(const char *path, int flags) {
  // Its callers expect dlerror to explain a failure.
  return realLoad(root.empty() ? path : "/dev/null", flags);
}

static int refuse() {
  errno = EPERM;
  return -1;
}

EXPLORER_WRAP(Link, "link", int, void);
int wrapLink() { return refuse(); }
EXPLORER_WRAP(SymbolicLink, "symlink", int, void);
int wrapSymbolicLink() { return refuse(); }
EXPLORER_WRAP(Execute, "execv", int, void);
int wrapExecute() { return refuse(); }
EXPLORER_WRAP(ExecuteWith, "execve", int, void);
int wrapExecuteWith() { return refuse(); }
EXPLORER_WRAP(Spawn, "posix_spawn", int, void);
int wrapSpawn() { return EPERM; }

} // namespace explorer::host
