// The service worker. It keeps one whole build of the site, and answers from that when the network does not.

// Gives BUILD and FILES. A browser compares this too, and so notices a new build.
importScripts("site/build.js");

const PREFIX = `greenroom ${registration.scope} `;

addEventListener("install", (event) => {
  const requests = ["./", ...FILES].map((path) => new Request(path, { cache: "no-cache" }));
  event.waitUntil(caches.open(PREFIX + BUILD).then((cache) => cache.addAll(requests)).then(skipWaiting));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith(PREFIX) && name !== PREFIX + BUILD;
  const dropOld = caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(dropOld.then(() => clients.claim()));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.slice(registration.scope.length).split(/[?#]/)[0];
  if (!request.url.startsWith(registration.scope) || !["", ...FILES].includes(path)) return;
  const kept = () => caches.match(path || "./", { cacheName: PREFIX + BUILD });
  event.respondWith(fetch(request).catch(async (error) => (await kept()) ?? Promise.reject(error)));
});
