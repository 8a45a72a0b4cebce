"""Run inside Pyodide: swap the modules that every start imports for their compiled forms.

Compiling them is otherwise over half of the time that a reader waits for NumPy.
"""

import importlib
import py_compile
import site
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

USUAL = ["bs4", "csv", "html", "lazy_loader", "numpy.ma", "numpy.random", "pkgutil", "statistics"]
UNDATED = py_compile.PycInvalidationMode.UNCHECKED_HASH


def precompile(archive: str, home: str) -> None:
    """Rewrite the archive, whose modules are imported from `home`."""
    with ZipFile(archive) as old:
        contents = {name: old.read(name) for name in old.namelist()}
    with ZipFile(archive, "w", ZIP_DEFLATED) as new:
        for name, content in contents.items():
            if name.endswith(".py") and f"{home}/{name}" in imported:
                Path("module.py").write_bytes(content)
                py_compile.compile("module.py", "module.pyc", name, True, invalidation_mode=UNDATED)
                name, content = f"{name}c", Path("module.pyc").read_bytes()
            new.writestr(ZipInfo(name), content, ZIP_DEFLATED)


packages = site.getsitepackages()[0]
ZipFile("packages.zip").extractall(packages)
for module in USUAL:
    importlib.import_module(module)
imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
precompile("packages.zip", packages)
precompile("python_stdlib.zip", str(Path(py_compile.__file__).parent))
