// node:sqlite and Web Storage. SQLite opens files natively, so only databases in memory are allowed.
'use strict';

const guard = require('./guard.js');
const { bindings, whenBindingLoaded } = require('./node_compat.js');
const { replace } = require('./patch.js');

/** An empty name is a temporary database, which `temp_store` keeps in memory. */
const IN_MEMORY = /^(|:memory:|file::memory:(\?.*)?|file:[^?]*\?(.*&)?mode=memory(&.*)?)$/;
const QUOTED_OR_COMMENT = /'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[^]*?\*\//g;
const NAMES_FILE = /(?:^|;)\s*(ATTACH(?!(?:\s+DATABASE)?\s*'memory'\s*AS\b)|VACUUM\b[^;]*?\bINTO)\b/i;
const CURRENT_TIME_FUNCTIONS = { current_date: 'date', current_time: 'time', current_timestamp: 'datetime' };
/** For each, the index of its time argument. SQLite takes "now", or no argument there, for the present. */
const TIME_FUNCTIONS = { date: 0, time: 0, datetime: 0, julianday: 0, unixepoch: 0, strftime: 1, timediff: 0 };

/** @param {unknown} location A string, a Buffer or a URL. */
function checkLocation(location) {
  if (!IN_MEMORY.test(String(location))) guard.refuse(`an SQLite database in a file (${location})`);
}

/** @param {unknown} sql */
function checkStatements(sql) {
  if (typeof sql !== 'string') return;
  const bare = sql.replace(QUOTED_OR_COMMENT, (text) => (/^(['"])(:memory:)?\1$/.test(text) ? "'memory'" : ' '));
  const match = NAMES_FILE.exec(bare);
  if (match) guard.refuse(`SQLite's ${/^ATTACH/i.test(match[1]) ? 'ATTACH' : 'VACUUM INTO'} with a file`);
}

/**
 * Puts SQL's clock and random values on the simulated ones.
 * @param {any} database
 * @param {(sql: string, args: unknown[]) => unknown} evaluate Uses SQLite's own functions.
 */
function overrideSqlFunctions(database, evaluate) {
  const formatNow = () => new Date(Date.now()).toISOString();
  /** @type {(name: string, args: unknown[]) => unknown} */
  const callNative = (name, args) => evaluate(`SELECT ${name}(${args.map(() => '?').join()}) AS value`, args);
  for (const [name, timeIndex] of Object.entries(TIME_FUNCTIONS)) {
    const options = { varargs: true, deterministic: true, useBigIntArguments: true };
    database.function(name, options, (/** @type {unknown[]} */ ...args) => {
      if (/^subsec(ond)?$/i.test(String(args[timeIndex]))) args.splice(timeIndex, 0, 'now');
      if (args.length === timeIndex) args.push('now');
      const isNow = (/** @type {unknown} */ arg, /** @type {number} */ index) =>
        index >= timeIndex && /^now$/i.test(String(arg));
      return callNative(
        name,
        args.map((arg, index) => (isNow(arg, index) ? formatNow() : arg)),
      );
    });
  }
  for (const [name, native] of Object.entries(CURRENT_TIME_FUNCTIONS)) {
    database.function(name, () => callNative(native, [formatNow()]));
  }
  const { randomBytes } = require('crypto');
  database.function('random', () => randomBytes(8).readBigInt64LE());
  database.function('randomblob', (/** @type {unknown} */ size) => randomBytes(Math.max(Number(size) | 0, 1)));
}

function installSqlite() {
  const { sqlite } = bindings;
  const classNames = ['Database', 'DatabaseSync'].filter((name) => name in sqlite);
  const NativeDatabase = sqlite[classNames[0] ?? 'Database'];
  const { prototype } = NativeDatabase;
  const { exec, prepare } = prototype;
  /** @type {any} */
  let evaluator;
  /** @type {(sql: string, args: unknown[]) => unknown} */
  const evaluate = (sql, args) => {
    const statement = prepare.call((evaluator ??= new NativeDatabase(':memory:')), sql);
    statement.setReadBigInts(true);
    return statement.get(...args).value;
  };
  /** @param {any} database */
  const configure = (database) => {
    if (!('function' in database)) guard.refuse('node:sqlite before Node 22.13');
    exec.call(database, 'PRAGMA temp_store = MEMORY');
    overrideSqlFunctions(database, evaluate);
  };

  const Database = new Proxy(NativeDatabase, {
    construct(target, [location, options], newTarget) {
      if (typeof location === 'string' || location instanceof Object) checkLocation(location);
      const database = Reflect.construct(target, options === undefined ? [location] : [location, options], newTarget);
      if (options?.open !== false) configure(database);
      return database;
    },
  });
  for (const name of classNames) sqlite[name] = Database;
  prototype.constructor = Database;

  /** @type {(name: string, before: (...args: any[]) => void, after?: (database: any, result: any) => void) => void} */
  const intercept = (name, before, after) =>
    replace(
      prototype,
      name,
      (original) =>
        function (...args) {
          before(...args);
          const result = original.apply(this, args);
          after?.(this, result);
          return result;
        },
    );
  intercept('exec', checkStatements);
  intercept('prepare', checkStatements);
  intercept('open', () => {}, configure);
  if ('loadExtension' in prototype) intercept('loadExtension', () => guard.refuse("SQLite's loadExtension"));
  if ('createTagStore' in prototype) intercept('createTagStore', () => {}, checkTagStore);
}

/** @type {(database: unknown, store: any) => void} A tag store prepares its statements natively. */
function checkTagStore(_database, store) {
  for (const name of ['all', 'get', 'iterate', 'run']) {
    const original = store[name];
    /** @type {(strings: any, ...values: unknown[]) => unknown} */
    const value = (strings, ...values) => {
      if (Array.isArray(strings)) checkStatements(strings.join('?'));
      return original.call(store, strings, ...values);
    };
    Object.defineProperty(store, name, { value, writable: true, configurable: true });
  }
}

function installWebStorage() {
  bindings.webStorage.Storage = new Proxy(bindings.webStorage.Storage, {
    construct(target, args, newTarget) {
      if (args.length > 1 && args[1] !== ':memory:') guard.refuse('localStorage in a file');
      return Reflect.construct(target, args, newTarget);
    },
  });
}

function install() {
  whenBindingLoaded(['sqlite'], installSqlite);
  whenBindingLoaded(['webStorage'], installWebStorage);
}

module.exports = { install };
