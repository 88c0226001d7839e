'use strict';

const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  { ignores: ['build*/', '.cache/', 'tests/conformance/*/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-empty': ['error', { allowEmptyCatch: true }],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', caughtErrorsIgnorePattern: '^_' }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { ignores: ['sim/report/viewer/**'], languageOptions: { globals: globals.node } },
  { files: ['**/*.js'], ignores: ['sim/report/viewer/**'], languageOptions: { sourceType: 'commonjs' } },
  { files: ['sim/report/viewer/**'], languageOptions: { globals: globals.browser } },
];
