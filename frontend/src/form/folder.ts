/**
 * Packs a folder that the user has picked. The server decides what belongs to an upload; what it would surely drop is
 * left out here already, since a checkout's history or build products may be far over the limits.
 */

import { zipSync } from "fflate";

import { badField } from "../api/client";

const IGNORE_FILE = ".pkbenchignore";
const VENV_MARK = "pyvenv.cfg";
const BULKY = [".*", "node_modules", "__pycache__", "obj_dir", "*.vcd", "*.fst", "*.zip", "*.tar", "*.tar.gz", "*.tgz"];
const MAX_UNPACKED_MIB = 64;

/** A pattern with a slash before its end is a path from the top. Any other is a name, at any depth. */
function matcher(pattern: string): (parts: string[]) => boolean {
  const escaped = pattern.replace(/^\/+|\/+$/g, "").replace(/[.+^${}()|\\\]]/g, "\\$&");
  const whole = new RegExp(`^${escaped.replaceAll("?", ".").replaceAll("*", ".*")}$`, "u");
  const fromTop = /\/[^/]/.test(pattern);
  return (parts) => parts.some((part, depth) => whole.test(fromTop ? parts.slice(0, depth + 1).join("/") : part));
}

async function patternsIn(file: File | undefined): Promise<string[]> {
  const lines = ((await file?.text()) ?? "").split("\n").filter((line) => !line.startsWith("#"));
  // Those with a class of characters are left to the server.
  return lines.map((line) => line.trim()).filter((line) => line && !line.includes("["));
}

export async function zipFolder(picked: File[]): Promise<Blob> {
  const files = new Map(picked.map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file]));
  const ignored = [...BULKY, ...(await patternsIn(files.get(IGNORE_FILE)))].map(matcher);
  const marks = [...files.keys()].filter((path) => path.endsWith(`/${VENV_MARK}`));
  const kept = [...files].filter(([path]) => {
    if (marks.some((mark) => path.startsWith(mark.slice(0, -VENV_MARK.length)))) return false;
    return path.split("/").at(-1) === IGNORE_FILE || !ignored.some((matches) => matches(path.split("/")));
  });
  if (kept.reduce((size, [, file]) => size + file.size, 0) > MAX_UNPACKED_MIB * 2 ** 20) {
    const advice = `list what the design does not need in ${IGNORE_FILE}`;
    throw badField("upload", `its files are larger than the limit of ${MAX_UNPACKED_MIB} MiB; ${advice}`);
  }
  const contents = kept.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())] as const);
  return new Blob([zipSync(Object.fromEntries(await Promise.all(contents)))]);
}
