// Run precompile.py in Pyodide, under Deno, on the two archives in the folder "done".
import { loadPyodide } from "pyodide";

const archives = ["packages.zip", "python_stdlib.zip"];
const pyodide = await loadPyodide();
for (const name of archives) pyodide.FS.writeFile(name, Deno.readFileSync(`done/${name}`));
pyodide.runPython(Deno.readTextFileSync("precompile.py"));
for (const name of archives) Deno.writeFileSync(`done/${name}`, pyodide.FS.readFile(name));
