# Each target is NAME.cpp, and its test replays the inputs in kept/NAME. The build of `./dev fuzz` also has its fuzzer.
with_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('cpp_args')
fuzz_shared = static_library('fuzz_shared', 'target.cpp', dependencies: sim, build_by_default: false)
fuzz_replay = static_library('fuzz_replay', 'replay.cpp', dependencies: sim, build_by_default: false)

foreach name : ['scenario', 'schedule', 'expected', 'driver']
  target_arguments = {
    'sources': name + '.cpp',
    'objects': name == 'expected' ? loopsim.extract_objects(cli_sources) : [],
    'dependencies': [sim, program_options],
    'build_by_default': false,
  }
  test(
    name,
    executable('replay_' + name, link_whole: [fuzz_shared, fuzz_replay], kwargs: target_arguments),
    args: meson.current_source_dir() / 'kept' / name,
    suite: 'fuzz',
    timeout: 600,
  )
  if with_libfuzzer
    executable('fuzz_' + name, link_whole: fuzz_shared, link_args: '-fsanitize=fuzzer', kwargs: target_arguments)
  endif
endforeach
