// Starts Pyodide with NumPy and lib, then answers the calls that python.js sends.

const RUNTIME = new URL("runtime/", import.meta.url);

async function request(name, options) {
  const response = await fetch(new URL(name, RUNTIME), options);
  if (!response.ok) throw new Error(`the server has no ${name.split("?")[0]}`);
  return response;
}

/** Fetch the large files, with progress. Their digests keep a cache from serving old ones. */
async function download(files) {
  const total = Object.values(files).reduce((sum, file) => sum + file.size, 0);
  let loaded = 0;
  const fetchOne = async ([name, { digest }]) => {
    const reader = (await request(`${name}?v=${digest}`)).body.getReader();
    const chunks = [];
    for (let part; !(part = await reader.read()).done; ) {
      chunks.push(part.value);
      loaded += part.value.length;
      postMessage({ progress: { loaded, total } });
    }
    return [name, await new Blob(chunks).arrayBuffer()];
  };
  return Object.fromEntries(await Promise.all(Object.entries(files).map(fetchOne)));
}

async function start() {
  const { version, files, lacks } = await (await request("files.json", { cache: "no-cache" })).json();
  if (lacks) return postMessage({ fatal: `This copy of the book was built without Python. ${lacks}` });
  const [contents, { loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    download(files),
    import(new URL(`pyodide.js?v=${version}`, RUNTIME)),
    import(new URL(`pyodide.asm.js?v=${version}`, RUNTIME)),
  ]);

  if (!self.WebAssembly?.validate(contents["pyodide.asm.wasm"])) {
    return postMessage({ fatal: "This browser cannot run Python. Update it, or try another." });
  }

  try {
    return await boot(contents, loadPyodide, createPyodideModule);
  } catch (error) {
    postMessage({ unstarted: String(error?.message ?? error) });
  }
}

/** Rejects when WebAssembly fails to start. Pyodide only logs that, and would wait for ever. */
function failureToStart() {
  const { promise, reject } = Promise.withResolvers();
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const instantiate = WebAssembly[name];
    WebAssembly[name] = (...parts) => instantiate(...parts).catch((error) => (reject(error), Promise.reject(error)));
  }
  addEventListener("unhandledrejection", ({ reason }) => reject(reason));
  return promise;
}

async function boot(contents, loadPyodide, createPyodideModule) {
  // Pyodide asks for its files by address. It gets those just fetched, and can reach nothing else.
  self.fetch = async (address) => {
    const name = String(address).split("/").pop();
    const type = name.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(contents[name], { status: name in contents ? 200 : 404, headers: { "Content-Type": type } });
  };
  const env = { TQDM_DISABLE: "1", PYTHONDONTWRITEBYTECODE: "1" };
  const pyodide = await Promise.race([
    failureToStart(),
    loadPyodide({ indexURL: RUNTIME.href, createPyodideModule, env }),
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["packages.zip", "lib.zip"]) pyodide.unpackArchive(contents[name], "zip", { extractDir });
  const { answer } = pyodide.pyimport("page.calls");
  for (const name in contents) delete contents[name];
  postMessage({ ready: true });

  return (name, keywords) => {
    const entries = Object.entries(keywords);
    const isFile = ([, value]) => value instanceof Uint8Array;
    const plain = Object.fromEntries(entries.filter((entry) => !isFile(entry)));
    const bytes = pyodide.toPy(Object.fromEntries(entries.filter(isFile)));
    try {
      return JSON.parse(answer(name, JSON.stringify(plain), bytes));
    } finally {
      bytes.destroy();
    }
  };
}

const started = start().catch((error) => {
  postMessage({ fatal: `Python could not start (${error.message}). Check your connection, and try again.` });
});

onmessage = async ({ data }) => {
  const call = await started;
  try {
    if (call) postMessage(call(data.name, data.keywords));
  } catch (error) {
    postMessage({ fatal: `Python crashed (${error.message}). It will start afresh when you try again.` });
  }
};
