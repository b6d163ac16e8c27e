// Builds the bundle that Python ships. With --check, fails if the committed one is stale.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { build } from "esbuild";

// Every widget instance sends the bundle to the browser again.
const MAX_BYTES = 300_000;

const { outputFiles, metafile } = await build({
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
  metafile: true,
});

async function licenceOf(name) {
  const folder = join(import.meta.dirname, "node_modules", name);
  const file = (await readdir(folder)).find((entry) => entry.startsWith("LICENSE"));
  return `${name}\n\n${await readFile(join(folder, file), "utf8")}`;
}

const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
const packages = new Set(
  inputs.flatMap((path) => path.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
const licences = {
  path: join(dirname(outputFiles[0].path), "THIRD_PARTY_LICENSES"),
  contents: Buffer.from((await Promise.all([...packages].sort().map(licenceOf))).join("\n---\n\n")),
};

for (const { path, contents } of [...outputFiles, licences]) {
  if (contents.length > MAX_BYTES) throw new Error(`${path} has ${contents.length} bytes.`);
  if (process.argv.includes("--check")) {
    if (!(await readFile(path)).equals(contents)) throw new Error(`${path} is stale: npm run build`);
  } else {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, contents);
  }
  console.log(`${path}: ${(contents.length / 1000).toFixed(0)} kB`);
}
