// Builds the bundle that Python ships. With --check, fails if the committed one is stale.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { build } from "esbuild";

// Every widget instance sends the bundle to the browser again.
const MAX_BYTES = 250_000;

const { outputFiles } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { widget: "src/index.ts" },
  outdir: "../widget/clusterlab/static",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  preserveSymlinks: true,
  banner: { js: "/*! clusterlab (MIT). Bundles libraries under the licences in THIRD_PARTY_LICENSES. */" },
  write: false,
});

for (const { path, contents } of outputFiles) {
  if (contents.length > MAX_BYTES) throw new Error(`${path} has ${contents.length} bytes.`);
  if (process.argv.includes("--check")) {
    if (!(await readFile(path)).equals(contents)) throw new Error(`${path} is stale: npm run build`);
  } else {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, contents);
  }
  console.log(`${path}: ${(contents.length / 1000).toFixed(0)} kB`);
}
