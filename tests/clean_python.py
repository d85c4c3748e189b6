"""A Python that has the libraries but not this project, as a student's or an instructor's would."""

import os
import subprocess
import sysconfig
import venv

RUN_ALL = """
import sys, nbclient, nbformat
notebook, ends = nbformat.read(sys.argv[1], 4), []
for name in sys.argv[2:]:
    ends.append(len(notebook.cells))
    notebook.cells += [nbformat.v4.new_code_cell("%reset -f"), *nbformat.read(name, 4).cells]
client = nbclient.NotebookClient(notebook, timeout=300)
client.km = client.create_kernel_manager()
client.km.kernel_spec.argv[0] = sys.executable
client.execute(cleanup_kc=True)
for start, end in zip([0, *ends], [*ends, None]):
    outputs = [output for cell in notebook.cells[start:end] for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    print(outputs[-1].get("text"), end="\\f")
"""


def make(folder):
    """The environment borrows our libraries by path, and so never reads the project's editable install."""
    venv.create(folder, symlinks=os.name != "nt")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    next(folder.rglob("site-packages")).joinpath("libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, folder, "-c", "import workbook.cli").returncode
    return python


def run(python, folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"PYTHONUTF8": "1", "TQDM_DISABLE": "1"}
    return subprocess.run(
        [python, *arguments], cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


def run_notebook(python, path, *later):
    """Run a notebook from top to bottom, with no error or warning. Returns the last thing it printed.

    `later` ones follow in the same kernel, each with no names defined. A form feed ends each one's text.
    """
    done = run(python, path.parent, "-c", RUN_ALL, path.name, *later)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout
