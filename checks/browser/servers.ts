// Starts the servers under test on loopback, and ends them with the test.
import { ok } from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";

export interface Service {
  url: string;
  record(transaction: object, token?: string): Promise<void>;
  signal(name: "SIGSTOP" | "SIGCONT"): void;
  stop(): Promise<void>;
}

export function scratchDirectory(test: TestContext): string {
  const directory = mkdtempSync(join(tmpdir(), "realtime-statistic-"));
  test.after(() => rmSync(directory, { recursive: true, force: true, maxRetries: 5 }));
  return directory;
}

export async function startService(test: TestContext, ...flags: string[]): Promise<Service> {
  const env = { RTS_PORT: "0", RTS_STORAGE: "memory" };
  const child = spawn(process.env.SERVER_BINARY ?? "", flags, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const stop = async (): Promise<void> => {
    child.kill();
    child.kill("SIGCONT");
    await exited;
  };
  test.after(stop);
  for await (const line of createInterface(child.stdout)) {
    const url = /http:\/\/[\d.:]+/.exec(line)?.[0];
    if (!url) continue;
    const record = async (transaction: object, token = ""): Promise<void> => {
      const headers = { "Content-Type": "application/json", Authorization: `Bearer ${token}` };
      ok((await fetch(`${url}/transactions`, { method: "POST", headers, body: JSON.stringify(transaction) })).ok);
    };
    // A process whose log nobody reads comes to a halt.
    setImmediate(() => child.stdout.resume());
    return { url, record, stop, signal: (name) => child.kill(name) };
  }
  throw new Error("the service ended before it served");
}

/** For servers that cannot pick one themselves. */
export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Started again on the same directory, it has all that it had. Returns what kills it. */
export async function startRedis(test: TestContext, port: number, directory: string): Promise<() => Promise<void>> {
  const flags = ["--bind", "127.0.0.1", "--port", String(port), "--dir", directory, "--appendonly", "yes"];
  const child = spawn("redis-server", flags, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const kill = async (): Promise<void> => {
    child.kill("SIGKILL");
    await exited;
  };
  test.after(kill);
  for await (const line of createInterface(child.stdout)) if (line.includes("Ready to accept")) return kill;
  throw new Error("redis-server ended before it served");
}

/** nginx with nothing set but where to listen, where to write and where to pass. Returns its URL. */
export async function startNginx(test: TestContext, upstream: string): Promise<string> {
  const address = `127.0.0.1:${await freePort()}`;
  const home = scratchDirectory(test);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((kind) => `${kind}_temp_path ${kind};`)
    .join(" ");
  const server = `server { listen ${address}; location /stats/ { proxy_pass ${upstream}/; } }`;
  writeFileSync(
    join(home, "nginx.conf"),
    `daemon off; master_process off; pid pid; events {} http { access_log off; ${paths} ${server} }`,
  );
  const nginx = spawn("nginx", ["-p", home, "-e", "stderr", "-c", "nginx.conf"], {
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: "inherit",
  });
  test.after(() => nginx.kill());
  const url = `http://${address}/stats`;
  for (let tries = 0; tries < 200 && !(await fetch(`${url}/health`).catch(() => undefined)); tries++)
    await setTimeout(50);
  return url;
}
