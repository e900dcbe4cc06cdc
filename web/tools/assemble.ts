/** Puts the markup, the style, the scripts and the library into one file. */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";

function bundle(entry: string, options: BuildOptions = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: ["chrome111", "firefox119", "safari16.4"],
    ...options,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

function allowed(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/** The page, with the script that starts at `entry`. Paths are relative to web/. */
export function assemble(entry: string): string {
  const style = bundle("src/style/main.css");
  const worker = JSON.stringify(bundle("src/worker/main.ts"));
  const script = bundle(entry, { define: { WORKER_SCRIPT: worker } });
  const licences = ["../LICENSE", "../LICENSE-DEJAVU"].map((file) => readFileSync(file, "utf8"));
  const parts: Record<string, string> = {
    // Nothing may come from outside the file, and only these very texts may run.
    policy: [
      "default-src 'none'",
      `script-src ${allowed(script)} 'wasm-unsafe-eval'`,
      `style-src ${allowed(style)}`,
      "worker-src blob:",
      "connect-src blob:",
      "img-src blob: data:",
      "base-uri 'none'",
      "form-action 'none'",
    ].join("; "),
    style: `<style>${style}</style>`,
    script: `<script>${script}</script>`,
    module: gzipSync(readFileSync("build/soupstat_bg.wasm"), { level: 9 }).toString("base64"),
    licences: licences.join("\n\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
  };
  return readFileSync("src/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name: string) => {
    const part = parts[name];
    if (part === undefined) throw new Error(`src/index.html asks for an unknown part, ${name}`);
    return part;
  });
}
