'use strict';
// Each shell's completion, in that shell.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { execute, folder, loopsim } = require('./harness.js');

const cwd = folder({
  'app.js': '',
  'shells/bash': loopsim(['print', 'bash']).stdout,
  'shells/fish': loopsim(['print', 'fish']).stdout,
  'shells/_loopsim': loopsim(['print', 'zsh']).stdout,
});

/** What is typed, and the one word that completes its last. */
const cases = {
  'loopsim ex': 'explore',
  'loopsim --v': '--version',
  'loopsim explore app.js --no-s': '--no-search',
  'loopsim run --format p': 'perfetto',
  'loopsim run --format=p': 'perfetto',
  'loopsim check --format ju': 'junit',
  'loopsim print sc': 'schema',
  'loopsim run a': 'app.js',
  'loopsim run -o a': 'app.js',
};

/** Each prints what the shell offers for the line in its first argument. */
const scripts = {
  // As readline does, this parts words at `=`, and offers files unless it is told not to.
  bash: `source shells/bash
    compopt() { files=; }
    files=yes; read -ra COMP_WORDS <<<"\${1/=/ = }"; COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    _loopsim
    echo "\${COMPREPLY[@]}" \${files:+$(compgen -f -- "\${COMP_WORDS[-1]}")}`,
  fish: 'source shells/fish; complete -C $argv[2] | cut -f 1',
  // zsh completes only on a terminal.
  zsh: `zmodload zsh/zpty
    zpty shell zsh -f
    zpty -w shell 'fpath=($PWD/shells $fpath); autoload compinit; compinit -uD'
    zpty -w shell 'show() { zle complete-word; print "<<\${BUFFER% }>>" }; zle -N show; bindkey "^I" show'
    zpty -wn shell "$1"$'\\t'
    zpty -r shell seen '*<<loopsim*>>*'
    print -r -- \${\${\${seen##*<<}%%>>*}##* }`,
};

for (const [name, script] of Object.entries(scripts)) {
  test(`${name} completes commands, options, values and files`, () => {
    for (const [line, word] of Object.entries(cases)) {
      const { stdout } = execute(name, ['-c', script, 'name', line], { cwd, env: { HOME: folder() } });
      assert.deepEqual([line, stdout.trim().replace(/^--format=/, '')], [line, word]);
    }
  });
}
