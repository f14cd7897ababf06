// The service worker. It caches one complete release of the site's files, and never receives user data.
// `scripts/stamp-site.sh` puts RELEASE and FILES above this line.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Other copies of the site may share this origin.
const prefix = `idokoro ${worker.registration.scope} `;
const cacheName = prefix + RELEASE;

// An integrity mismatch in any file fails the install, so a partial deployment is never cached.
worker.addEventListener("install", (event) => {
  const requests = Object.entries(FILES).map(([name, integrity]) => new Request(name, { integrity, cache: "no-cache" }));
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});

// A new release waits until every tab of the old one has closed, so no page loads files of both.
worker.addEventListener("activate", (event) => {
  const deleteOldCaches = async () => {
    const oldCacheNames = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
    await Promise.all(oldCacheNames.map((name) => caches.delete(name)));
    await worker.clients.claim();
  };
  event.waitUntil(deleteOldCaches());
});

// The page's content security policy does not apply to this worker, so it blocks cross-origin requests itself.
worker.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  const getResponse = async () => {
    if (url.origin !== worker.location.origin) return Response.error();
    const path = url.origin + url.pathname;
    const cached = await caches.match(path === worker.registration.scope ? "index.html" : path, { cacheName, ignoreVary: true });
    // A host may have redirected index.html to the directory, and browsers reject a redirected response for a navigation.
    return cached ? new Response(cached.body, cached) : fetch(event.request);
  };
  event.respondWith(getResponse());
});
