import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Folder {
  printed: string;
  files: Map<string, Buffer>;
}

/** Runs the command that `SOUPSTAT` names, or else `soupstat`, in a folder with these `inputs`. */
export function runCommand(flags: string[], inputs: Record<string, Buffer> = {}): Folder {
  const cwd = mkdtempSync(join(tmpdir(), "soupstat-"));
  try {
    for (const [name, bytes] of Object.entries(inputs)) writeFileSync(join(cwd, name), bytes);
    const printed = execFileSync(process.env.SOUPSTAT ?? "soupstat", [...flags, "--out", "out"], {
      cwd,
      encoding: "utf8",
      stdio: "pipe",
    });
    const names = readdirSync(join(cwd, "out")).filter((name) => !name.startsWith("."));
    const files = new Map(names.map((name) => [name, readFileSync(join(cwd, "out", name))]));
    return { printed, files };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
