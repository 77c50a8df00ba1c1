# shellcheck shell=bash
# Builds the product in build/. Each function does nothing if it is up to date.

source "${root:?}/scripts/lib/llvm-source.sh"
source "$root/scripts/lib/bundle.sh"

install_npm_packages() {
  local stamp=${root:?}/node_modules/.installed hash
  hash=$(short_hash <"$root/package-lock.json")
  [[ $(cat "$stamp" 2>/dev/null) == "$hash" ]] && return
  say "Installing the npm packages of package-lock.json in node_modules"
  # Under `prepare`, npm's own options are inherited, and its scripts would lead back here.
  quietly npm npm ci --prefix "$root" --no-audit --no-fund --ignore-scripts \
    --include=dev --global=false --dry-run=false
  echo "$hash" >"$stamp"
}

# configure DIR COMMAND...: runs the CMake command afresh unless it was the last
# one run for that build directory.
configure() {
  local directory=$1
  shift
  [[ $(cat "$directory/command" 2>/dev/null) == "$* $(command -v cmake)" ]] && return
  rm -rf "$directory"
  quietly cmake "$@" -G Ninja -S "$root" -B "$directory"
  echo "$* $(command -v cmake)" >"$directory/command"
}

# Sets mlir_wasm to a prefix with MLIR for WebAssembly.
find_mlir_wasm() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do
    # The variable may name a native MLIR too, for other projects.
    if grep -qs 'LLVM_HOST_TRIPLE "wasm' "$prefix/include/llvm/Config/llvm-config.h"; then
      mlir_wasm=$(cd "$prefix" && pwd)
      return
    fi
  done
  mlir_wasm=$("$root/scripts/toolchain/mlir-wasm")
}

# copy_if_changed FILE DIR. The copy appears whole, as a server may be reading it.
copy_if_changed() {
  cmp -s "$1" "$2/${1##*/}" && return
  cp "$1" "$2/.new"
  mv "$2/.new" "$2/${1##*/}"
}

write_engine_notices() {
  local notices=$root/build/engine/licenses.txt script=$root/scripts/bundle/engine-notices.ts
  [[ $notices -nt $script && $notices -nt $root/build/wasm/command ]] && return
  fetch_llvm_source
  node "$script" "${llvm_source:?}" "$(em-config EMSCRIPTEN_ROOT)" >"$root/build/wasm/licenses.txt"
  mv "$root/build/wasm/licenses.txt" "$notices"
}

build_engine() (
  lock "engine-$(short_hash <<<"$root")"
  find_mlir_wasm
  configure "$root/build/wasm" emcmake cmake -DCMAKE_PREFIX_PATH="$mlir_wasm"
  say "Building the engine"
  ninja -C "$root/build/wasm" -j "$(nproc)" --quiet >&2
  mkdir -p "$root/build/engine"
  for file in ready/engine.wasm engine.mjs op-docs.json; do
    copy_if_changed "$root/build/wasm/wasm-bindings/$file" "$root/build/engine"
  done
  mkdir -p "$root/build/engine/op-docs"
  find "$root/build/wasm/wasm-bindings" -path '*/op-docs/*.json' | while read -r file; do
    copy_if_changed "$file" "$root/build/engine/op-docs"
  done
  cd "$root" || exit
  write_engine_notices
)

build_parts() (
  lock "engine-$(short_hash <<<"$root")"
  is_current build/parts/urls.js build/engine/engine.wasm scripts/{parts,wasm} \
    wasm-bindings/client/parts/hints.ts && return
  fetch_llvm_source
  say "Cutting the engine into parts"
  node "$root/scripts/parts/main.ts" "$root/build/engine/engine.wasm" "$llvm_source/mlir/test" \
    "$root/build/parts"
)

build_site() {
  build_parts
  is_current build/site/service-worker.js web wasm-bindings examples build/{engine,parts} \
    scripts/bundle && return
  say "Building the page"
  # Under a test runner or `npm install`, another value would give React's development build.
  NODE_ENV=production quietly vite "$root/node_modules/.bin/vite" build --config "$root/scripts/bundle/vite.config.ts"
}

# npm builds a git URL in a fresh clone, twice. So the engine of the last package is kept, and
# a clone with the very same sources takes that.
build_engine_of_package() (
  lock package
  cd "$root" || exit
  find_mlir_wasm
  kept=${cache:?}/package-engine/$({
    echo "$mlir_wasm"
    find CMakeLists.txt cmake core wasm-bindings scripts examples -type f -print0 |
      LC_ALL=C sort -z | xargs -0 sha256sum
  } | short_hash)
  if [[ -d $kept && ! -d build/wasm ]]; then
    say "Taking the engine from $kept, which has the same sources"
    mkdir -p build
    cp -r "$kept/engine" build
    cp -r "$kept/parts" build
    return
  fi
  build_engine
  build_parts
  rm -rf "${kept%/*}"
  mkdir -p "$kept.partial"
  cp -rp build/engine build/parts "$kept.partial"
  mv "$kept.partial" "$kept"
)

build_package() {
  build_engine_of_package
  build_site
  say "Bundling the package"
  bundle browser
  quietly types "$root/node_modules/.bin/tsc" -p "$root/wasm-bindings/library"
}
