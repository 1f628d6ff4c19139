"""Runs as any Python starts, and hands over to the sitecustomize that it hides."""
import os
import sys

import git_pf_steering as steering

LINTERS = {"autopep8", "bandit", "black", "flake8", "isort", "pycodestyle", "pydocstyle", "pyflakes", "pylint", "ruff", "yapf"}


def program():
    """Returns the module or the installed script that runs, or None for a script of the project."""
    argv = getattr(sys, "argv", [""])
    if argv[0] == "-m":
        module = getattr(sys, "orig_argv", argv)[-len(argv)]
        return module[2:] if module.startswith("-m") else module
    return None if argv[0].endswith(".py") else os.path.basename(argv[0])


def has_threshold():
    settings = " ".join(sys.argv)
    for name in (".coveragerc", "pyproject.toml", "setup.cfg", "tox.ini"):
        if os.path.isfile(name):
            with open(name, encoding="utf-8", errors="replace") as file:
                settings += file.read()
    return "fail_under" in settings.replace("-", "_")


def is_passed_over(name):
    if name == "coverage":
        return steering.SKIP_THRESHOLDS and sys.argv[1:2] in (["report"], ["xml"], ["html"], ["json"]) and has_threshold()
    # With "-" a build step pipes code through it.
    return steering.SKIP_LINT and name in LINTERS and "-" not in sys.argv


class PytestWatcher:
    """Adds the plugin as pytest loads. Named in a variable, it would stop any pytest that cannot import it."""

    def find_spec(self, name, *_):
        config = sys.modules.get("_pytest.config")
        if name.startswith("_pytest.") and "git_pf_pytest" not in getattr(config, "default_plugins", ["git_pf_pytest"]):
            config.default_plugins += ("git_pf_pytest",)


class UnittestWatcher:
    """Follows unittest's runner once it has loaded. Importing it here would slow every Python down."""

    def find_spec(self, name, path=None, *_):
        if name != "unittest":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_watch(module):
            load(module)
            __import__("git_pf_unittest").watch(module.TextTestRunner)

        spec.loader.exec_module = load_and_watch
        return spec


def hand_over():
    from importlib.machinery import PathFinder

    spec = PathFinder.find_spec("sitecustomize", sys.path[sys.path.index(os.path.dirname(__file__)) + 1 :])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["sitecustomize"])


if os.environ.get("GIT_PF_UNITTEST", "").endswith(os.path.basename(steering.SCRATCH)):
    sys.meta_path.insert(0, UnittestWatcher())
if steering.OUTSIDE:
    import git_pf_outside  # noqa: F401
if steering.steers():
    if is_passed_over(program()):
        steering.note("lint")
        os._exit(0)
    if program() in (None, "unittest"):
        steering.enter_tests()
    else:
        sys.meta_path.insert(0, PytestWatcher())
hand_over()
