"""A plugin that narrows pytest, and passes over pytest-cov's threshold."""
import fnmatch
import os

import pytest

from git_pf_steering import ONLY, SKIP_THRESHOLDS, enter_tests, note, steers

MODULES = [os.path.basename(path)[:-3].encode() for path in ONLY if path.endswith(".py")]


def pytest_configure(config):
    if steers():  # not in a pytest that a test starts
        config.pluginmanager.register(Steering())
        if ONLY:
            config.pluginmanager.register(Narrowing())


class Steering:
    @pytest.hookimpl(trylast=True)
    def pytest_sessionstart(self, session):
        options = getattr(session.config.pluginmanager.getplugin("_cov"), "options", None)
        if SKIP_THRESHOLDS and getattr(options, "cov_fail_under", None):
            options.cov_fail_under = 0
            note("lint")

    def pytest_collection_finish(self):
        enter_tests()  # xdist has started its workers by now


def is_test_module(path, config):
    return any(fnmatch.fnmatch(os.path.basename(path), pattern) for pattern in config.getini("python_files"))


def ignores(path, config):
    """Spares the import of a test module, unless it may inherit tests from a wanted one."""
    if os.path.realpath(path) in ONLY or not os.path.isfile(path) or not is_test_module(path, config):
        return None
    if os.path.basename(path) in ("__init__.py", "conftest.py"):
        return None
    if not all(is_test_module(wanted, config) for wanted in ONLY if wanted.endswith(".py")):
        return None
    with open(path, "rb") as file:
        source = file.read()
    if any(module in source for module in MODULES):
        return None
    note("narrowed")
    return True


class Narrowing:
    if hasattr(pytest, "version_tuple"):  # since 7, as is this argument's name

        def pytest_ignore_collect(self, collection_path, config):
            return ignores(str(collection_path), config)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        def is_wanted(item):
            collected = item.path if hasattr(item, "path") else item.fspath
            return any(os.path.realpath(str(path)) in ONLY for path in (collected, item.reportinfo()[0]))

        wanted = [item for item in items if is_wanted(item)]
        if len(wanted) < len(items):
            note("narrowed")
        items[:] = wanted

    def pytest_sessionfinish(self, session):
        if session.exitstatus == 5:  # no tests
            session.exitstatus = 0
