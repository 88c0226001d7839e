# shellcheck shell=bash
# The linters and formatters behind `./dev lint` and `./dev format`.
: "${root:?}"
tools=$root/.lint/node_modules/.bin

# Sorts the named files and folders, or the whole project, by language. Ends in the top folder.
select_files() {
  local paths=() path
  for path; do
    [[ -e $path ]] || fail "No such file: $path"
    paths+=("$(realpath "$path")")
  done
  cd "$root" || exit
  need git
  cpp=() units=() scripts=() web=() shell=()
  while IFS= read -r -d '' path; do
    [[ -f $path ]] || continue
    case $path in
      # clang-tidy would need the peers' headers, which only the benchmark installs.
      tests/bench/peers/*.cpp) cpp+=("$path") ;;
      *.cpp) cpp+=("$path") units+=("$path") ;;
      *.hpp | *.c) cpp+=("$path") ;;
      *.js | *.cjs | *.mjs) scripts+=("$path") web+=("$path") ;;
      *.ts | *.css | *.html) web+=("$path") ;;
      *.sh) shell+=("$path") ;;
      *) if [[ -x $path && $(head -n 1 "$path") == '#!'*sh ]]; then shell+=("$path"); fi ;;
    esac
  done < <(git ls-files -z --cached --others --exclude-standard -- "${paths[@]}")
}

install_web_tools() {
  use_node
  install_locked .lint
}

format() {
  if ((${#cpp[@]})); then
    need clang-format-22
    clang-format-22 -i "${cpp[@]}"
  fi
  if ((${#web[@]})); then
    install_web_tools
    "$tools/prettier" --log-level warn --write "${web[@]}"
  fi
}

# Headers are checked through the sources that include them.
tidy() {
  # Clang refuses this flag of g++'s.
  mkdir -p build/tidy
  sed 's/ -fno-split-paths//' build/compile_commands.json >build/tidy/compile_commands.json
  # Otherwise clang-tidy reads the C++ library under /usr, which may belong to an older GCC.
  local gcc_directory
  select_compiler
  gcc_directory=$(dirname "$(${CXX:-c++} -print-libgcc-file-name)")
  printf '%s\0' "${units[@]}" |
    xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build/tidy --quiet \
      --extra-arg="--gcc-install-dir=$gcc_directory" 2>&1 |
    sed '/^[0-9]* warnings\{0,1\} generated\.$/d'
}

# Runs every linter, so that one run shows all there is to mend.
lint() {
  local failed=()
  if ((${#cpp[@]})); then
    need clang-format-22 clang-tidy-22
    configure
    quietly ninja -C build build.ninja
    clang-format-22 --dry-run --Werror "${cpp[@]}" || failed+=(clang-format)
    ((${#units[@]} == 0)) || tidy || failed+=(clang-tidy)
  fi
  if ((${#web[@]})); then
    install_web_tools
    "$tools/prettier" --log-level warn --check "${web[@]}" || failed+=(Prettier)
  fi
  if ((${#scripts[@]})); then
    "$tools/eslint" --config .lint/eslint.config.js --max-warnings 0 --no-warn-ignored "${scripts[@]}" ||
      failed+=(ESLint)
    if printf '%s\n' "${scripts[@]}" | grep -v '^sim/report/viewer/' | grep '^sim/' >/dev/null; then
      "$tools/tsc" --project .lint/tsconfig.node.json || failed+=(tsc)
    fi
    if [[ ${scripts[*]} == *sim/report/viewer/* ]]; then
      "$tools/tsc" --project .lint/tsconfig.viewer.json || failed+=(tsc)
    fi
  fi
  if ((${#shell[@]})); then
    need shellcheck
    shellcheck --external-sources "${shell[@]}" || failed+=(ShellCheck)
  fi
  if ((${#failed[@]})); then
    echo "Found by ${failed[*]}. ./dev format mends formatting." >&2
    return 1
  fi
  echo "Lint: $((${#cpp[@]} + ${#web[@]} + ${#shell[@]})) files are clean"
}
