// Starts the page. Trunk's own loader is an inline script, which the content security policy forbids.
const { glue, wasm } = /** @type {HTMLElement} */ (document.getElementById("loader")).dataset;

/** @type {{ default: (options: { module_or_path: string | undefined }) => Promise<unknown> }} */
const page = await import(String(glue));
await page.default({ module_or_path: wasm });

export {};
