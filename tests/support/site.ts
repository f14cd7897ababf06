import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { DIST } from "./build";

export { DIST };
const SUB_PATH = "/courses/idokoro";

/** Starts a server on a free loopback port. */
export async function listen(handler: RequestListener): Promise<{ server: Server; origin: string }> {
  const server = createServer(handler);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Serves `directory` under a sub-path with no custom headers, like a plain static host. */
export async function serveDirectory(directory: string): Promise<{ server: Server; site: string }> {
  const serveFiles = sirv(directory, { dev: true });
  const { server, origin } = await listen((request, response) => {
    request.url = request.url?.startsWith(`${SUB_PATH}/`) ? request.url.slice(SUB_PATH.length) : "/outside-the-site";
    serveFiles(request, response);
  });
  return { server, site: `${origin}${SUB_PATH}/` };
}

export default async function serveSite(): Promise<() => void> {
  const { server, site } = await serveDirectory(DIST);
  process.env.SITE = site;
  return () => server.close();
}
