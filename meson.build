project(
  'loopsim',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  # In code that is fit for a shared library, g++ inlines no function that another library could replace.
  default_options: ['buildtype=release', 'warning_level=3', 'b_ndebug=false', 'b_staticpic=false'],
)

threads = dependency('threads')

compiler = meson.get_compiler('cpp')
minimum_compiler_version = {'gcc': '16', 'clang': '22'}.get(compiler.get_id(), '0')
if compiler.version().version_compare('<' + minimum_compiler_version)
  error('loopsim needs GCC 16 or newer, found @0@ @1@. Name another compiler in CXX.'.format(
    compiler.get_id(),
    compiler.version(),
  ))
endif
# Debian's Meson 1.0.1 has no cpp_std=c++23.
add_project_arguments('-std=c++23', language: 'cpp')
add_project_arguments('-std=c++23', language: 'cpp', native: true)

# Libraries that are only headers are found as such: not every distribution describes them to pkg-config.
compiler.has_header('nlohmann/json.hpp', required: true)

subdir('sim')

loopsim = executable(
  'loopsim',
  [cli_sources, 'sim/cli/main.cpp'],
  cpp_args: '-DLOOPSIM_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [sim, program_options],
  link_args: static_runtime,
  install: true,
)

# The binary prints these, so they cannot disagree with it.
data = get_option('datadir')
documents = {
  'manual': ['loopsim.1', get_option('mandir') / 'man1'],
  'schema': ['scenario.schema.json', data / 'loopsim'],
  'bash': ['loopsim.bash', data / 'bash-completion/completions'],
  'zsh': ['_loopsim', data / 'zsh/site-functions'],
  'fish': ['loopsim.fish', data / 'fish/vendor_completions.d'],
}
printed = []
foreach name, place : documents
  printed += custom_target(
    output: place[0],
    command: [loopsim, 'print', name],
    capture: true,
    install: true,
    install_dir: place[1],
  )
endforeach
alias_target('documents', printed)

subdir('tests')
