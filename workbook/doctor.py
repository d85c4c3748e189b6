"""`workbook doctor`. It must work where the libraries are missing, so it imports them late."""

import sys
from importlib import metadata

# What a student needs, with the oldest version that works. A bundle's requirements.txt lists these.
REQUIREMENTS = {
    "ipython": "7.34",
    "ipywidgets": "7.7",
    "matplotlib": "3.9",
    "numpy": "2.0",
    "openpyxl": "3.1",
    "pandas": "2.2",
    "pooch": "1.8",
    "psutil": "5.9",
    "scikit-learn": "1.6",
    "scipy": "1.15",
    "seaborn": "0.13",
    "snowballstemmer": "2.2",
    "stop-words": "2018.7",
    "tqdm": "4.66",
}


def _release(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2] if part.isdigit()]


def doctor() -> bool:
    """Say whether this computer can do the labs, and whether it can grade. True if it can do the labs."""
    ready = True
    print(f"✓ Python {sys.version.split()[0]}, at {sys.executable}")
    for name, least in REQUIREMENTS.items():
        try:
            version = metadata.version(name)
        except metadata.PackageNotFoundError:
            version = ""
        good = _release(version) >= _release(least)
        print(
            f"✓ {name} {version}"
            if good
            else f"✗ {name} {version or 'is missing'} ({least} or later is needed)"
        )
        ready &= good
    if not ready:
        print("\nIn the lab's folder, run: python -m pip install --upgrade -r requirements.txt")
        return False
    from .running.sandbox import NoSandbox, launcher

    print("\nYou are ready to do the labs.")
    try:
        with launcher():
            print("The sandbox works, so this computer can also grade.")
    except NoSandbox as error:
        print(f"Only instructors who grade need a sandbox. {error}")
    return True
