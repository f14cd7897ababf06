/**
 * Loads the compute worker. The page runs this from a blob, so that its content security policy applies.
 * @param {string} stem The absolute URL of the worker's files, without the extension.
 * @param {string} dictionaryAddress The absolute URL of the dictionary.
 * @param {string} worldAddress The absolute URL of the world atlas.
 */
function boot(stem, dictionaryAddress, worldAddress) {
  Object.assign(self, { dictionaryAddress, worldAddress });
  /** @type {WebAssembly.Memory | undefined} */
  let memory;
  // The report is a message, so that it arrives after every earlier reply. `CrashReport` reads it.
  self.onerror = (message) => {
    const [callId, fileName, isLogicError] = ["callId", "fileName", "isLogicError"].map((name) => Reflect.get(self, name));
    self.postMessage({ callId, fileName, isLogicError, heapBytes: memory?.buffer.byteLength, message: String(message) });
    return true;
  };
  self.onunhandledrejection = (event) => {
    throw event.reason;
  };
  /** @type {MessageEvent[]} */
  const pendingMessages = [];
  self.onmessage = (event) => pendingMessages.push(event);
  importScripts(`${stem}.js`);
  wasm_bindgen({ module_or_path: `${stem}.wasm` }).then((exports) => {
    memory = exports.memory;
    pendingMessages.forEach((event) => self.onmessage?.(event));
  });
}
