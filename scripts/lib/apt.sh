# shellcheck shell=bash
# Distribution packages, unpacked in the cache: apt runs on lists of its own, so
# nothing needs root and the system stays as it is.

readonly apt_dir=${cache:?}/apt
readonly debs=$cache/debs
readonly native_mlir=$debs/usr/lib/llvm-22

private_apt() {
  "$1" -o "Dir::Etc::sourcelist=$apt_dir/sources.list" \
    -o "Dir::Etc::sourceparts=$apt_dir/sources.list.d" \
    -o "Dir::State::lists=$apt_dir/lists" -o "Dir::Cache=$apt_dir/cache" \
    -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)" "${@:2}"
}

apt_has() { private_apt apt-cache show "$1" 2>/dev/null | grep '^Filename:' >/dev/null; }

# Mirrors the system's sources, source packages included, and adds LLVM's own
# repository where the distribution has no MLIR 22. Lists are kept for an hour.
apt_update() {
  [[ -n $(find "$apt_dir/updated" -mmin -60 2>/dev/null) ]] && return
  command -v apt-get >/dev/null || die "these scripts need Debian or Ubuntu"
  rm -rf "$apt_dir/sources.list.d"
  mkdir -p "$apt_dir"/{sources.list.d,lists/partial,cache/archives/partial}
  local file codename
  : >"$apt_dir/sources.list"
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -r $file ]] || continue
    sed -E 's/^Types:.*/Types: deb deb-src/; s/^deb (.*)/&\ndeb-src \1/' "$file" \
      >"$apt_dir/sources.list.d/${file##*/}"
  done
  # One unreachable third-party source must not stop the rest from being used.
  private_apt apt-get update >"$apt_dir/update.log" 2>&1 || true
  if ! apt_has mlir-22-tools; then
    say "This distribution has no MLIR 22: using LLVM's own packages"
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    download https://apt.llvm.org/llvm-snapshot.gpg.key "$apt_dir/llvm.asc"
    echo "deb [signed-by=$apt_dir/llvm.asc] https://apt.llvm.org/$codename/" \
      "llvm-toolchain-$codename-22 main" >"$apt_dir/sources.list"
    private_apt apt-get update >"$apt_dir/update.log" 2>&1 || true
    apt_has mlir-22-tools || die "apt finds no mlir-22-tools; see $apt_dir/update.log"
  fi
  touch "$apt_dir/updated"
}

# unpack_debs PACKAGE...: unpacks them, and whatever they need that the system
# lacks, under $debs.
unpack_debs() (
  stamp=$debs/.complete-$(short_hash <<<"$*")
  lock apt
  [[ -e $stamp ]] && return
  say "Unpacking in $debs: $*"
  apt_update
  quietly apt private_apt apt-get install --yes --download-only --reinstall \
    --no-install-recommends "$@"
  mkdir -p "$debs"
  printf '%s\0' "$apt_dir"/cache/archives/*.deb |
    xargs -0 -P "$(nproc)" -I{} dpkg-deb --extract {} "$debs"
  rm "$apt_dir"/cache/archives/*.deb
  touch "$stamp"
)

# wrap_program PROGRAM WRAPPER [NAME=VALUE]: writes a script that runs a program
# with the unpacked libraries. Exporting that path would break the conda tools.
wrap_program() {
  # Another script may be writing the same wrapper.
  local arch draft=$2.$BASHPID
  arch=$(uname -m)-linux-gnu
  mkdir -p "$(dirname "$2")"
  printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec env %s %q "$@"\n' \
    "$debs/usr/lib/$arch:$debs/lib/$arch:$debs/usr/lib/$arch/pulseaudio:$native_mlir/lib" \
    "${3:+${3@Q}}" "$1" >"$draft"
  chmod +x "$draft"
  # An unchanged wrapper keeps its date, or everything it generated would be rebuilt.
  if cmp -s "$draft" "$2"; then rm "$draft"; else mv "$draft" "$2"; fi
}

# TableGen for both builds, and the mlir-opt that tests compare the engine with.
use_native_tools() {
  unpack_debs mlir-22-tools libmlir-22 llvm-22 libllvm22
  local tool
  for tool in llvm-tblgen mlir-tblgen mlir-linalg-ods-yaml-gen mlir-pdll mlir-opt mlir-translate \
    mlir-runner mlir-reduce; do
    wrap_program "$native_mlir/bin/$tool" "$cache/native-tools/$tool"
  done
  export MLIR_NATIVE_TOOLS=$cache/native-tools
}
