// Classifies every public module of Node's, and every function of its bindings. guard.js refuses what is not here.
//   pure       Runs as it is: it neither waits, nor changes anything outside the process.
//   simulated  The driver replaces it, or everything that calls it.
//   refused    A call stops the command with exit code 2.
'use strict';

/**
 * Names are separated by spaces. `refused` maps them to the API that a message names.
 * @typedef {{pure?: string, simulated?: string, refused?: Record<string, string>}} Entry
 */

/** @type {Entry} Loading a refused module is harmless, and many packages do. Calling its functions is not. */
const MODULES = {
  pure: `_stream_duplex _stream_passthrough _stream_readable _stream_transform _stream_wrap _stream_writable
    _tls_common assert assert/strict async_hooks buffer constants diagnostics_channel domain events os path
    path/posix path/win32 punycode querystring readline readline/promises sea stream stream/consumers stream/iter
    stream/promises stream/web string_decoder sys test/reporters tty url util/types`,
  simulated: `_http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _tls_wrap cluster
    console crypto dgram dns dns/promises fs fs/promises http http2 https inspector inspector/promises module net
    perf_hooks process repl sqlite test timers timers/promises tls trace_events util v8 vm worker_threads zlib
    zlib/iter`,
  refused: { 'bench bench/reporters child_process dtls ffi quic vfs wasi': '' },
};

/** @type {Record<string, string>} The functions that are refused in a module that is not. */
const REFUSED_EXPORTS = {
  cluster: 'fork',
  inspector: 'open waitForDebugger',
  module: 'register registerHooks',
  perf_hooks: 'monitorEventLoopDelay',
  process: 'execve setuid setgid seteuid setegid setgroups initgroups',
  repl: 'start',
  trace_events: 'createTracing',
  v8: 'writeHeapSnapshot getHeapSnapshot takeCoverage setFlagsFromString setHeapSnapshotNearHeapLimit',
  vm: 'measureMemory',
  worker_threads: 'Worker',
};

const TYPE_TESTS = `isAnyArrayBuffer isArgumentsObject isArrayBuffer isArrayBufferDetached isArrayBufferView
  isAsyncFunction isBigIntObject isBooleanObject isBoxedPrimitive isDataView isDate isExternal isGeneratorFunction
  isGeneratorObject isMap isMapIterator isModuleNamespaceObject isNativeError isNumberObject isPromise isProxy
  isRegExp isSet isSetIterator isSharedArrayBuffer isStringObject isSymbolObject isTypedArray isUint8Array isWeakMap
  isWeakSet`;

/** @type {Record<string, Entry>} */
const BINDINGS = {
  async_context_frame: { pure: 'getContinuationPreservedEmbedderData setContinuationPreservedEmbedderData' },
  async_wrap: {
    pure: `clearAsyncIdStack executionAsyncResource getPromiseHooks lazyExecutionAsyncResource popAsyncContext
      pushAsyncContext queueDestroyAsyncId registerDestroyHook setCallbackTrampoline setPromiseHooks setupHooks`,
  },
  blob: {
    pure: 'concat createBlob getDataObject revokeObjectURL storeDataObject',
    refused: { createBlobFromFilePath: 'fs.openAsBlob' },
  },
  block_list: { pure: 'BlockList SocketAddress' },
  buffer: {
    pure: `arrayBufferAlignedOffset asciiSlice asciiWrite asciiWriteStatic atob base64Slice base64Write
      base64urlSlice base64urlWrite btoa byteLengthUtf8 byteLengthUtf8Fast compare compareOffset copy
      copyArrayBuffer createFromString createUnsafeArrayBuffer detachArrayBuffer fill getZeroFillToggle hexSlice
      hexWrite indexOfBuffer indexOfNumber indexOfString isAscii isLatin1 isUtf8 latin1Slice latin1Write
      latin1WriteStatic mask setDetachKey stringLengthUtf8 swap16 swap32 swap64 ucs2Slice ucs2Write utf8Slice
      utf8Write utf8WriteStatic`,
  },
  builtins: {
    pure: 'compileFunction getCacheUsage hasCachedBuiltins importBuiltinSourceTextModule setInternalLoaders',
  },
  cares_wrap: {
    pure: 'GetAddrInfoReqWrap GetNameInfoReqWrap QueryReqWrap canonicalizeIP convertIpv6StringToBuffer strerror',
    simulated: 'ChannelWrap getaddrinfo',
    refused: { getnameinfo: 'dns.lookupService' },
  },
  cjs_lexer: { pure: 'parse' },
  config: { pure: 'getDefaultLocale' },
  constants: {},
  contextify: {
    pure: `ContextifyScript compileFunction compileFunctionForCJSLoader containsModuleSyntax isContext makeContext
      shouldRetryAsESM stopSigintWatchdog watchdogHasPendingSigint`,
    refused: { measureMemory: 'vm.measureMemory', startSigintWatchdog: 'breakEvalOnSigint' },
  },
  credentials: {
    pure: 'getTempDir getegid geteuid getgid getgroups getuid safeGetenv',
    refused: { 'initgroups setegid seteuid setgid setgroups setuid': 'changing the user or group of the process' },
  },
  crypto: {
    pure: `CipherBase DiffieHellman DiffieHellmanGroup ECDH ECDHConvertKey Hash Hmac KeyObjectHandle Mac
      SecureContext Sign Verify certExportChallenge certExportPublicKey certVerifySpkac createCryptoKeyClass
      createNativeKeyObjectClass createX509CertificateClass getBundledRootCertificates getCachedAliases
      getCachedMacAliases getCertificateCompressionAlgorithms getCipherInfo getCiphers getCryptoKeySlots getCurves
      getExtraCACertificates getFipsCrypto getFipsCryptoGeneration getHashes getKeyObjectSlots getMacs
      getOpenSSLSecLevelCrypto getPqcKeyTypes getRootCertificates getSSLCiphers getSystemCACertificates
      getUserRootCertificates getX509CertificateSnapshot internalVerifyIntegrity isCryptoKey
      isExtraRootCertsFileLoaded isKeyAlgorithmAvailable isKeyObject isX509Certificate oneShotDigest parsePKCS12
      parseX509 parseX509Snapshot privateDecrypt privateEncrypt publicDecrypt publicEncrypt resetRootCertStore
      secureBuffer secureHeapUsed setFipsCrypto setupFipsIndicatorChannel statelessDH testFipsCrypto timingSafeEqual`,
    simulated: `AESCipherJob Argon2Job CShakeJob ChaCha20Poly1305CipherJob CheckPrimeJob DHBitsJob DHKeyExportJob
      DSAKeyExportJob DhKeyPairGenJob DsaKeyPairGenJob ECDHBitsJob ECKeyExportJob EcKeyPairGenJob HKDFJob HashJob
      HmacJob KEMDecapsulateJob KEMEncapsulateJob KangarooTwelveJob KmacJob NamedKeyPairGenJob NidKeyPairGenJob
      PBKDF2Job RSACipherJob RSAKeyExportJob RandomBytesJob RandomPrimeJob RsaKeyPairGenJob ScryptJob
      SecretKeyGenJob SignJob TurboShakeJob randomFillSync startLoadingCertificatesOffThread`,
    refused: { setEngine: 'crypto.setEngine' },
  },
  diagnostics_channel: { pure: 'getOrCreateChannelIndex linkNativeChannel notifyChannelActive notifyChannelInactive' },
  encoding_binding: { pure: 'decodeLatin1 decodeUTF8 decodeWindows1252 encodeInto encodeUtf8String toASCII toUnicode' },
  errors: {
    pure: `getErrorSourcePositions noSideEffectsToString setEnhanceStackForFatalException setGetSourceMapErrorSource
      setMaybeCacheGeneratedSourceMap setPrepareStackTraceCallback setSourceMapsEnabled triggerUncaughtException`,
  },
  ffi: {
    refused: {
      [`DynamicLibrary exportBytes getCurrentEventLoop getFloat32 getFloat64 getInt16 getInt32 getInt64 getInt8
        getRawPointer getUint16 getUint32 getUint64 getUint8 setFloat32 setFloat64 setInt16 setInt32 setInt64
        setInt8 setUint16 setUint32 setUint64 setUint8 toArrayBuffer toBuffer toString`]: 'node:ffi',
    },
  },
  fs: {
    simulated: `CpDirJob FSReqCallback FileHandle ReadFileJob WriteFileJob access accessSync chmod chown close
      closeSync copyFile cpSyncCheckPaths cpSyncCopyDir cpSyncOverrideFile existsSync fchmod fchown fdatasync fstat
      fsync ftruncate futimes getFormatOfExtensionlessFile internalModuleReadJSON internalModuleStat lchown
      legacyMainResolve link lstat lutimes mkdir mkdtemp mkstemp open openFileHandle openSync read readBuffers
      readFileUtf8 readdir readdirRecursive readlink realpath rename rmSync rmdir stat statSync statfs symlink
      unlink utimes writeBuffer writeBuffers writeFileUtf8 writeString`,
    refused: { StatWatcher: 'fs.watchFile' },
  },
  fs_dir: { simulated: 'DirHandle opendir opendirSync' },
  fs_event_wrap: { refused: { FSEvent: 'fs.watch' } },
  heap_utils: { refused: { 'buildEmbedderGraph createHeapSnapshotStream triggerHeapSnapshot': 'a heap snapshot' } },
  http2: {
    pure: 'nghttp2ErrorString packSettings refreshDefaultSettings setCallbackFunctions',
    refused: { 'Http2Session Http2Stream': 'HTTP/2 (http2)' },
  },
  http_parser: { simulated: 'ConnectionsList HTTPParser' },
  icu: { pure: 'decode getConverter getStringWidth hasConverter icuErrName toASCII toUnicode transcode' },
  inspector: {
    pure: `asyncTaskCanceled asyncTaskFinished asyncTaskScheduled asyncTaskStarted consoleCall emitProtocolEvent
      isEnabled putNetworkResource registerAsyncHook setConsoleExtensionInstaller setupNetworkTracking url`,
    refused: { 'Connection MainThreadConnection callAndPauseOnStart open waitForDebugger': 'the inspector' },
  },
  internal_only_v8: { pure: 'queryObjects' },
  ipc_serdes: { pure: 'deserialize serialize' },
  js_stream: { refused: { JSStream: 'TLS (tls, https) or HTTP/2 (http2) over a stream' } },
  locks: { refused: { 'query request': 'the Web Locks API (navigator.locks)' } },
  messaging: {
    pure: `DOMException JSTransferable QuotaExceededError checkMessagePort exposeLazyDOMExceptionProperty
      setDeserializerCreateObjectFunction structuredClone`,
    simulated: 'MessageChannel MessagePort receiveMessageOnPort stopMessagePort',
    refused: {
      broadcastChannel: 'BroadcastChannel',
      drainMessagePort: 'worker_threads.Worker',
      moveMessagePortToContext: 'worker_threads.moveMessagePortToContext',
    },
  },
  mksnapshot: {
    refused: {
      [`compileSerializeMain runEmbedderEntryPoint runEmbedderPreload setDeserializeCallback
        setDeserializeMainFunction setSerializeCallback`]: 'v8.startupSnapshot',
    },
  },
  module_wrap: {
    pure: `ModuleWrap createRequiredModuleFacade setImportMetaResolveInitializer setImportModuleDynamicallyCallback
      setInitializeImportMetaObjectCallback throwIfPromiseRejected`,
  },
  modules: {
    pure: `getCompileCacheDir getCompileCacheEntry getNearestParentPackageJSON getNearestParentPackageJSONType
      getPackageScopeConfig getPackageType getRootPackageJSON parsePackageJSON readPackageJSON setLazyPathHelpers`,
    simulated: 'enableCompileCache flushCompileCache saveCompileCacheEntry',
  },
  options: {
    pure: `getCLIOptions getCLIOptionsInfo getCLIOptionsValues getEmbedderOptions getEnvOptionsInputType
      getNamespaceOptionsInputType getOptionsAsFlags parseNodeOptionsEnvVar`,
  },
  os: {
    pure: `getAvailableParallelism getCPUs getFreeMem getHomeDirectory getHostname getInterfaceAddresses getLoadAvg
      getOSInformation getPriority getTotalMem getUptime getUserInfo`,
    refused: { setPriority: 'os.setPriority' },
  },
  performance: {
    pure: `Histogram SlidingWindowHistogram installGarbageCollectionTracking loopIdleTime markBootstrapComplete
      notify removeGarbageCollectionTracking setupObservers updateGarbageCollectionTracking uvMetricsInfo`,
    simulated: 'getTimeOriginTimestamp now',
    refused: { createELDHistogram: 'perf_hooks.monitorEventLoopDelay' },
  },
  permission: { pure: 'drop has' },
  pipe_wrap: { pure: 'PipeConnectWrap', simulated: 'Pipe' },
  process_methods: {
    pure: `_debugEnd _getActiveHandles _getActiveRequests _rawDebug availableMemory constrainedMemory cpuUsage
      memoryUsage patchProcessObject resourceUsage rss setEmitWarningSync threadCpuUsage`,
    simulated: `_kill abort chdir cwd dlopen getActiveResourcesInfo hrtime hrtimeBigInt loadEnvFile reallyExit umask
      uptime`,
    refused: {
      _debugProcess: 'process._debugProcess',
      'causeSegfault resetStdioForTesting': "a function of Node's own tests",
      dlopenBinary: 'a native addon',
      execve: 'process.execve',
    },
  },
  process_wrap: { pure: 'getEnvPairs', refused: { Process: 'child_process.spawn' } },
  profiler: {
    pure: 'setSourceMapCacheGetter',
    refused: { 'endCoverage setCoverageDirectory startCoverage stopCoverage takeCoverage': "V8's coverage" },
  },
  report: {
    pure: `getCompact getDirectory getExcludeEnv getExcludeNetwork getFilename getReport getSignal setCompact
      setDirectory setExcludeEnv setExcludeNetwork setFilename setSignal shouldReportOnFatalError
      shouldReportOnSignal shouldReportOnUncaughtException setReportOnFatalError setReportOnSignal
      setReportOnUncaughtException`,
    refused: { writeReport: 'process.report.writeReport' },
  },
  sea: {
    pure: `getAsset getAssetKeys getCodeCache getCodePath getMainCode isExperimentalSeaWarningNeeded isSea
      isVfsArchiveEnabled isVfsEnabled`,
  },
  serdes: { pure: 'Deserializer Serializer' },
  signal_wrap: { refused: { Signal: 'a signal handler' } },
  spawn_sync: { refused: { spawn: 'child_process.spawnSync' } },
  sqlite: {
    pure: 'Session Statement StatementSync',
    simulated: 'Database DatabaseSync',
    refused: { backup: 'sqlite.backup' },
  },
  stream_pipe: { refused: { StreamPipe: 'HTTP/2 (http2)' } },
  stream_wrap: { pure: 'ShutdownWrap WriteWrap' },
  string_decoder: { pure: 'decode flush' },
  symbols: {},
  task_queue: { pure: 'enqueueMicrotask runMicrotasks setPromiseRejectCallback setTickCallback' },
  tcp_wrap: { pure: 'TCPConnectWrap', simulated: 'TCP' },
  timers: { pure: 'setupTimers', simulated: 'getLibuvNow scheduleTimer toggleImmediateRef toggleTimerRef' },
  tls_wrap: {
    refused: { 'TLSWrap hasOpenSSLErrorForTesting injectOpenSSLErrorForTesting wrap': 'TLS (tls, https)' },
  },
  trace_events: {
    pure: `getCategoryEnabledBuffer getEnabledCategories hasAgent isTraceCategoryEnabled
      setTraceCategoryStateUpdateHandler trace`,
    refused: { CategorySet: 'trace_events.createTracing' },
  },
  tty_wrap: { pure: 'isTTY', refused: { TTY: 'a terminal (tty)' } },
  types: { pure: TYPE_TESTS },
  udp_wrap: { refused: { 'SendWrap UDP': 'UDP (dgram)' } },
  url: { pure: 'canParse domainToASCII domainToUnicode format getOrigin parse pathToFileURL update' },
  url_pattern: { pure: 'URLPattern' },
  util: {
    pure: `${TYPE_TESTS} arrayBufferViewHasBuffer constructSharedArrayBuffer defineLazyProperties getCallSites
      getCallerLocation getConstructorName getExternalValue getOwnNonIndexProperties getPromiseDetails
      getProxyDetails getSharedArrayBufferGrowable guessHandleType isInsideNodeModules markPromiseAsHandled parseEnv
      previewEntries sleep toUSVString`,
  },
  uv: { pure: 'errname getErrorMap getErrorMessage' },
  v8: {
    pure: `GCProfiler cachedDataVersionTag getCppHeapStatistics getHashSeed isStringOneByteRepresentation
      updateHeapCodeStatisticsBuffer updateHeapSpaceStatisticsBuffer updateHeapStatisticsBuffer`,
    refused: {
      setFlagsFromString: 'v8.setFlagsFromString',
      'setHeapProfileNearHeapLimit setHeapSnapshotNearHeapLimit': 'a heap snapshot',
      'startCpuProfile startHeapProfile stopCpuProfile stopHeapProfile': "V8's profiler",
    },
  },
  wasi: { refused: { WASI: 'wasi.WASI' } },
  wasm_web_api: { pure: 'setImplementation' },
  watchdog: { refused: { TraceSigintWatchdog: 'util.setTraceSigInt' } },
  webstorage: { simulated: 'Storage' },
  worker: { pure: 'getEnvMessagePort', refused: { Worker: 'worker_threads.Worker' } },
  zlib: { pure: 'crc32 crc32c', simulated: 'BrotliDecoder BrotliEncoder Zlib ZstdCompress ZstdDecompress' },
};

/** @param {string} names */
const splitNames = (names) => names.split(/\s+/);

/**
 * @param {Entry} entry
 * @returns {Map<string, string | null>} For each name in it, the API if it is refused, and otherwise null.
 */
function indexEntry({ pure = '', simulated = '', refused = {} }) {
  const index = new Map();
  for (const name of splitNames(`${pure} ${simulated}`)) index.set(name, null);
  for (const [names, api] of Object.entries(refused)) for (const name of splitNames(names)) index.set(name, api);
  return index;
}

module.exports = { BINDINGS, MODULES, REFUSED_EXPORTS, indexEntry, splitNames };
