"""Run the lessons and store their outputs: `python tools/outputs.py [NOTEBOOK...]`. Labs stay blank."""

import sys
from pathlib import Path

import nbformat
from joblib import Parallel, delayed
from nbclient import NotebookClient

WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> str:
    notebook = nbformat.read(path, 4)
    kernel = notebook.metadata.kernelspec
    try:
        NotebookClient(
            notebook, timeout=120, record_timing=False, store_widget_state=False, coalesce_streams=True
        ).execute(cwd=path.parent)
    except Exception as error:
        return f"{path}: {error}"
    notebook.metadata = {"kernelspec": kernel}
    for cell in notebook.cells:
        if "outputs" in cell:  # warnings, such as the font library's, are about this machine
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for holder in [cell, *cell.get("outputs", [])]:
            if "execution_count" in holder:
                holder.execution_count = None
            holder.get("data", {}).pop(WIDGET, None)  # without a kernel only the still version can be shown
    nbformat.write(notebook, path)
    return ""


if __name__ == "__main__":
    lessons = [
        p for p in sorted(Path("nbs").rglob("*.ipynb")) if not {"labs", ".ipynb_checkpoints"} & set(p.parts)
    ]
    failures = Parallel(2)(delayed(refresh)(path) for path in [*map(Path, sys.argv[1:])] or lessons)
    sys.exit("\n".join(filter(None, failures)) or 0)
