"""Leads imports from the user's folder to the checkout, and tells of code that still comes from there."""
import os
import sys

from git_pf_steering import OUTSIDE, ROOT, SCRATCH, note, within

INSTALLED = {"site-packages", "dist-packages", "node_modules", ".git"}
NOT_THE_USERS = [
    folder
    for folder in map(os.path.realpath, (ROOT, SCRATCH, sys.prefix, sys.base_prefix))
    if not within(folder, OUTSIDE)
]


def users(path):
    """Returns a path from the top of the user's folder, or None unless the user's own code is there."""
    path = os.path.realpath(path)
    if not within(OUTSIDE, path) or any(within(folder, path) for folder in NOT_THE_USERS):
        return None
    relative = os.path.relpath(path, OUTSIDE)
    return None if INSTALLED.intersection(relative.split(os.sep)) else relative


def moved(value):
    if isinstance(value, list):
        return [moved(item) for item in value]
    relative = isinstance(value, str) and os.path.isabs(value) and users(value)
    return os.path.normpath(os.path.join(ROOT, relative)) if relative else value


def redirect_finder(finder):
    """Editable finders keep tables from module names to paths, on themselves or in their module."""
    for owner in (finder, type(finder), sys.modules.get(getattr(finder, "__module__", None))):
        for name, table in list(getattr(owner, "__dict__", {}).items()):
            if isinstance(table, dict) and not name.startswith("__"):
                table.update({key: moved(value) for key, value in table.items() if moved(value) != value})


class Metadata:
    """Finds the .egg-info that an older kind of editable install keeps beside the user's source."""

    def __init__(self, folders):
        self.folders = folders

    def find_spec(self, *_):
        return None

    def find_distributions(self, context=None):
        from importlib.metadata import DistributionFinder, MetadataPathFinder

        if context is not None and context.path is not sys.path:
            return ()
        return MetadataPathFinder.find_distributions(DistributionFinder.Context(name=context and context.name, path=self.folders))


seen = set()


def watch(event, args):
    if event == "exec":
        path = getattr(args[0], "co_filename", None)
    elif event == "import":
        path = args[1]  # of an extension module
    else:
        return
    try:
        if path and path not in seen:
            seen.add(path)
            relative = users(path)
            if relative and os.path.isfile(path):
                note("foreign", relative.replace(os.sep, "/"))
    except Exception:  # a test has replaced what this needs, and must not fail for it
        seen.discard(path)


left = [entry for entry in sys.path if moved(entry) != entry]
sys.path[:] = moved(sys.path)
for finder in sys.meta_path:
    if not getattr(finder, "__module__", "").startswith("_frozen_importlib"):
        redirect_finder(finder)
if left:
    sys.meta_path.append(Metadata(left))
if hasattr(sys, "addaudithook"):
    sys.addaudithook(watch)
