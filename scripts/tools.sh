# shellcheck shell=bash
# Sourced by the other scripts. Each need_* installs what is missing into a cache folder that all
# clones share.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
TOOLS="${BENCHMATRIX_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/benchmatrix}"
export PATH="$TOOLS/bin:$TOOLS/conda/bin:$PATH"

has() { command -v "$1" >/dev/null; }

fail() {
  echo "error: $*" >&2
  exit 1
}

# Debian's packages, where this is Debian or Ubuntu and they may be installed.
apt_install() {
  local sudo=()
  has apt-get || return 1
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

conda_install() {
  local conda action=create
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  [ ! -d "$TOOLS/conda/conda-meta" ] || action=install
  "$conda" "$action" -y -q -p "$TOOLS/conda" -c conda-forge "$@" >&2
  hash -r
}

# need PROGRAM CONDA_PACKAGE [DEBIAN_PACKAGE]
need() {
  has "$1" || conda_install "$2" || { [ -n "${3:-}" ] && apt_install "$3"; } ||
    fail "$1 is missing. Install it, or install micromamba so that this script can."
}

has_wasm_target() {
  has rustc && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]
}

need_wasm() {
  # Where rustup can't add the target, conda-forge has a compiler with it.
  has_wasm_target || rustup target add wasm32-unknown-unknown 2>/dev/null ||
    conda_install rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 ||
    fail "Rust's wasm32-unknown-unknown target is missing. Install rustup or micromamba."
  has trunk || conda_install trunk || cargo install trunk --locked --root "$TOOLS"
  has wasm-opt || conda_install binaryen || cargo install wasm-opt --locked --root "$TOOLS"
  local version
  version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    cargo install wasm-bindgen-cli --version "$version" --debug --force \
      --bin wasm-bindgen --root "$TOOLS"

  # Trunk builds offline.
  cargo fetch --locked
}

need_node() {
  need node nodejs
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --silent
}

need_browser() {
  [ -n "${CHROMIUM:-}" ] || has chromium || has google-chrome || apt_install chromium ||
    fail "Chromium is missing. Install it, or set CHROMIUM to its path."
}

# need_python PROGRAM PACKAGE
need_python() {
  local installed="$TOOLS/python/installed-$2"
  if [ ! -e "$installed" ]; then
    python3 -m venv "$TOOLS/python"
    "$TOOLS/python/bin/pip" install -q "$2"
    touch "$installed"
  fi

  mkdir -p "$TOOLS/bin"
  ln -sf "$TOOLS/python/bin/$1" "$TOOLS/bin/$1"
}
