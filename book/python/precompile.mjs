// Run precompile.py in Pyodide, on the two archives in the folder "done".
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const archives = ["packages.zip", "python_stdlib.zip"];
const pyodide = await loadPyodide();
for (const name of archives) pyodide.FS.writeFile(name, readFileSync(`done/${name}`));
pyodide.runPython(readFileSync("precompile.py", "utf8"));
for (const name of archives) writeFileSync(`done/${name}`, pyodide.FS.readFile(name));
