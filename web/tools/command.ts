import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Folder {
  printed: string;
  files: Map<string, Buffer>;
}

/** Lends `work` the command that `SOUPSTAT` names, or else `soupstat`, in a new folder. */
function inScratch<T>(work: (cwd: string, soupstat: (words: string[]) => string) => T): T {
  const cwd = mkdtempSync(join(tmpdir(), "soupstat-"));
  const options = { cwd, encoding: "utf8", stdio: "pipe" } as const;
  try {
    return work(cwd, (words) => execFileSync(process.env.SOUPSTAT ?? "soupstat", words, options));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Runs a job in a folder with these `inputs`. */
export function runCommand(flags: string[], inputs: Record<string, Buffer> = {}): Folder {
  return inScratch((cwd, soupstat) => {
    for (const [name, bytes] of Object.entries(inputs)) writeFileSync(join(cwd, name), bytes);
    const printed = soupstat([...flags, "--out", "out"]);
    const names = readdirSync(join(cwd, "out")).filter((name) => !name.startsWith("."));
    const files = new Map(names.map((name) => [name, readFileSync(join(cwd, "out", name))]));
    return { printed, files };
  });
}

/** Runs a job, and gives the report of its folder. */
export function reportOf(flags: string[]): string {
  return inScratch((cwd, soupstat) => {
    soupstat([...flags, "--no-plot", "--out", "out"]);
    soupstat(["report", "out"]);
    return readFileSync(join(cwd, "out", "report.html"), "utf8");
  });
}
