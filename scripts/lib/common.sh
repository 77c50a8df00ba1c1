# shellcheck shell=bash
# Paths and helpers shared by every script. Source it; do not run it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${MLIR_EXPLORER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mlir-explorer}
# shellcheck disable=SC2034 # The scripts that source this use it.
readonly root cache

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# Prints a short hash of standard input, for naming a folder of the cache.
short_hash() { sha256sum | cut -c1-12; }

# quietly LOG COMMAND...: runs the command, and shows its output only if it fails.
quietly() {
  local log=$cache/logs/$1.log
  shift
  mkdir -p "$cache/logs"
  "$@" >"$log" 2>&1 || {
    tail -n 40 "$log" >&2
    die "$1 failed; its full output is in $log"
  }
}

# Waits until no other script is filling the cache entry named $1. Call it in a
# subshell: the lock lasts until that ends.
lock() {
  mkdir -p "$cache/locks"
  exec 9>"$cache/locks/$1"
  flock -n 9 || {
    say "Waiting for another script that is preparing $1"
    flock 9
  }
}

# check_sha256 FILE SUM: deletes the file and stops unless it has that checksum.
check_sha256() {
  [[ $(sha256sum <"$1") == "$2  -" ]] && return
  rm -f "$1"
  die "$1 does not have the pinned checksum $2"
}

# download URL FILE. A minimal Debian has neither curl nor wget, but has apt.
download() {
  mkdir -p "$(dirname "$2")"
  quietly download /usr/lib/apt/apt-helper download-file "$1" "$2"
}
