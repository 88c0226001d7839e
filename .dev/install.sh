# shellcheck shell=bash
# Finds or installs what the project needs. The caller sets $root to the top of the checkout.
: "${root:?}"

has() { command -v "$1" >/dev/null; }

fail() {
  printf '%s\n' "$@" >&2
  exit 2
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || fail "$output" "Failed: $*"
}

# Installs Debian packages. Elsewhere, names them.
install_packages() {
  (($#)) || return 0
  has apt-get || fail "Missing, under their Debian names: $*" "Install your system's equivalents, then try again." \
    'To build loopsim, these are enough:' \
    '  Fedora: sudo dnf install gcc-c++ meson boost-devel json-devel doctest-devel' \
    '  Arch:   sudo pacman -S gcc meson pkgconf boost nlohmann-json doctest'
  local as_root=()
  if ((EUID != 0)); then
    has sudo || fail "Run this as root, then try again:" "  apt-get update && apt-get install $*"
    as_root=(sudo)
  fi
  echo "Installing $*" >&2
  # One unreachable source need not stop us: the install fails if the lists are too old.
  "${as_root[@]}" apt-get update -qq >&2 || true
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

has_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | ${CXX:-c++} -E -x c++ - >/dev/null 2>&1
}

# Each argument is COMMAND, COMMAND=PACKAGE or DIRECTORY/HEADER=PACKAGE.
need() {
  local missing=() entry
  for entry; do
    case ${entry%=*} in
      */*) has_header "${entry%=*}" ;;
      *) has "${entry%=*}" ;;
    esac || missing+=("${entry#*=}")
  done
  install_packages "${missing[@]}"
}

# Succeeds if the compiler command $1 uses the C++ library of GCC 16 or newer. meson.build checks Clang's own version.
is_supported_compiler() {
  printf '#include <version>\n#if _GLIBCXX_RELEASE < 16\n#error\n#endif\n' | $1 -E -x c++ - >/dev/null 2>&1
}

# Accepts $CXX or c++. If CXX is unset and c++ is too old, exports CXX=g++-16 where that exists.
select_compiler() {
  local compiler=${CXX:-c++} version
  is_supported_compiler "$compiler" && return
  if [[ -z ${CXX:-} ]] && is_supported_compiler g++-16; then
    export CXX=g++-16
    return
  fi
  version=$($compiler -dumpversion 2>/dev/null) || version='not installed'
  fail "loopsim needs GCC 16 or newer, and '$compiler' ($version) does not provide its C++ library." \
    'Install GCC 16, then put its c++ first on PATH or set CXX to its g++.'
}

install_build_tools() {
  select_compiler
  need meson ninja=ninja-build pkg-config boost/program_options.hpp=libboost-program-options-dev \
    nlohmann/json.hpp=nlohmann-json3-dev doctest/doctest.h=doctest-dev
}

# The Node and libuv versions on which tests/conformance was recorded, by major version.
declare -A node_versions=([20]='20.20.2 1.46.0' [22]='22.22.3 1.52.1' [24]='24.16.0 1.52.1' [26]='26.10.0 1.52.1')

# Prints the Node and libuv versions of the executable $1, or nothing if it does not start.
get_node_versions() { "$1" -p 'process.versions.node + " " + process.versions.uv' 2>/dev/null || true; }

# Installs the official build, which links libuv statically: install_official_node PREFIX 'NODE_VERSION LIBUV_VERSION'
install_official_node() {
  local prefix=$1 versions=$2 candidate
  mkdir -p "$prefix/bin"
  while IFS= read -r candidate; do
    [[ $(get_node_versions "$candidate") == "$versions" ]] || continue
    ln -s "$candidate" "$prefix/bin/node"
    return
  done < <(type -ap node)
  need npm update-ca-certificates=ca-certificates
  quietly npm install --prefix "$prefix" --no-audit --no-fund "node@${versions% *}"
  ln -s ../node_modules/node/bin/node "$prefix/bin/node"
}

# Installs major version $1 as .cache/node/MAJOR/bin/node, replacing an installation with other versions.
install_node() {
  local major=$1 versions=${node_versions[$1]:-} prefix=$root/.cache/node/$1 actual
  [[ -n $versions ]] || fail "Node $major is not one of the tested major versions: ${!node_versions[*]}"
  [[ $(get_node_versions "$prefix/bin/node") != "$versions" ]] || return 0
  echo "Installing Node ${versions% *} in .cache/node/$major" >&2
  rm -rf "$prefix"
  # conda-forge builds Node 20.20 against a newer libuv than 1.46, and libuv determines the event loop.
  if ((major > 20)) && has micromamba; then
    quietly micromamba create -y -p "$prefix" -c conda-forge "nodejs=${versions% *}" "libuv=${versions#* }"
  else
    install_official_node "$prefix" "$versions"
  fi
  actual=$(get_node_versions "$prefix/bin/node")
  [[ $actual == "$versions" ]] ||
    echo "Warning: $prefix has Node and libuv versions '$actual', but the recordings are of '$versions'." >&2
}

# Puts Node 26 first on PATH, unless the node on PATH has major version $1 (default 26) or newer.
# shellcheck disable=SC2120  # Only ./dev passes the argument.
use_node() {
  local versions
  versions=$(get_node_versions node)
  if [[ -z $versions ]] || ((${versions%%.*} < ${1:-26})); then
    install_node 26
    PATH=$root/.cache/node/26/bin:$PATH
  fi
}

# Installs the npm packages of a folder, unless they are newer than its lock file.
install_locked() {
  need npm
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] ||
    quietly npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund
}

install_test_tools() {
  use_node
  [[ -z ${LOOPSIM_TEST_NODE:-} ]] || install_node "$LOOPSIM_TEST_NODE"
  need chromium fish zsh git script=bsdutils readelf=binutils
  local lock
  while IFS= read -r lock; do
    install_locked "${lock%/*}"
  done < <(find "$root/tests" -name node_modules -prune -o -path '*/bench' -prune -o -name package-lock.json -print)
}
