# shellcheck shell=bash
# The build with ASan and UBSan, which CI's memory stage and `./dev fuzz` share.

# A sanitizer's default exit code, 1, would pass for a finding.
export ASAN_OPTIONS=exitcode=86 UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1:exitcode=86
export TSAN_OPTIONS=halt_on_error=1:exitcode=86

configure_memory() {
  install_build_tools
  need clang++-22=clang-22
  [[ -f $(clang++-22 -print-file-name="libclang_rt.fuzzer-$(uname -m).a") ]] || install_packages libclang-rt-22-dev
  [[ -f build-memory/build.ninja ]] || CXX=clang++-22 CXXFLAGS='-gline-tables-only -fsanitize=fuzzer-no-link' \
    quietly meson setup build-memory -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=1
}

fuzz() {
  local seconds=${1:-600} targets=("${@:2}") target seeds found=()
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || fail 'Usage: ./dev fuzz [SECONDS [TARGET...]]'
  ((${#targets[@]})) || targets=(scenario schedule expected driver)
  configure_memory
  ninja -C build-memory "${targets[@]/#/tests/fuzz/fuzz_}"
  for target in "${targets[@]}"; do
    seeds=("tests/fuzz/kept/$target")
    [[ $target != scenario ]] || seeds+=(scenarios)
    [[ $target != expected ]] || seeds+=(reports)
    mkdir -p "build-memory/fuzz/$target"
    "build-memory/tests/fuzz/fuzz_$target" "build-memory/fuzz/$target" "${seeds[@]}" -max_total_time="$seconds" \
      -max_len=4096 -timeout=20 -rss_limit_mb=1024 -artifact_prefix="build-memory/fuzz/$target-" || found+=("$target")
  done
  ((${#found[@]} == 0)) || fail "Found a fault with: ${found[*]}. The inputs are in build-memory/fuzz."
}
