"""Names and narrows the tests of unittest's text runner, which Django uses too."""
import os
import sys
import traceback
import unittest

import git_pf_steering as steering

OUTCOMES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def watch(runner):
    run = runner.run

    def watched(self, suite):
        # A run that a test starts is no part of the suite.
        if "PYTEST_CURRENT_TEST" in os.environ or not os.environ.pop("GIT_PF_UNITTEST", None):
            return run(self, suite)
        steering.enter_tests()
        leave_node_alone()
        steering.note("start")
        if steering.ONLY:
            narrow(suite)
        report = Report(list(tests_of(suite)))
        make_result = self._makeResult
        self._makeResult = lambda: report.follow(make_result())
        try:
            return run(self, suite)
        finally:
            del self._makeResult
            os.environ["GIT_PF_UNITTEST"] = os.path.basename(steering.SCRATCH)

    runner.run = watched


def leave_node_alone():
    with open(os.path.join(steering.SCRATCH, "added-NODE_OPTIONS"), encoding="utf-8") as added:
        os.environ["NODE_OPTIONS"] = os.environ.get("NODE_OPTIONS", "").replace(added.read(), "")


def tests_of(suite):
    if isinstance(suite, unittest.BaseTestSuite):
        for member in getattr(suite, "subsuites", suite):  # Django's parallel suite
            yield from tests_of(member)
    else:
        yield suite


def narrow(suite):
    for members in (getattr(suite, "_tests", []), getattr(suite, "subsuites", [])):
        wanted = [member for member in members if isinstance(member, unittest.BaseTestSuite) or is_wanted(member)]
        if len(wanted) < len(members):
            steering.note("narrowed")
            members[:] = wanted
        for member in members:
            narrow(member)


def is_wanted(test):
    files = [file_of(test)] + [module_file(base.__module__) for base in type(test).__mro__]
    return not files[0] or any(file and os.path.realpath(file) in steering.ONLY for file in files)


def stands_for_module(test):
    return type(test).__module__ == "unittest.loader"


def module_file(name):
    return getattr(sys.modules.get(name), "__file__", None)


def file_of(test):
    if stands_for_module(test):
        stem = test._testMethodName.replace(".", os.sep)
        candidates = (os.path.join(folder, stem + ending) for folder in sys.path for ending in (".py", os.sep + "__init__.py"))
        file = next(filter(os.path.isfile, candidates), None)
    else:
        file = test._dt_test.filename if hasattr(test, "_dt_test") else module_file(type(test).__module__)
    return file and os.path.abspath(file)


def explain(error):
    return "".join(traceback.format_exception(*error))[-8000:] if isinstance(error, tuple) else ""


class Report:
    def __init__(self, tests):
        # Now, since a test may change the folder or replace what finds them.
        self.tests = {test.id(): (test, file_of(test)) for test in tests if hasattr(test, "id")}

    def follow(self, result):
        for method, outcome in OUTCOMES.items():
            self.before(result, method, lambda test, error=None, outcome=outcome: self.record(test, outcome, error))
        self.before(result, "addSubTest", lambda test, _, error: error and self.record(test, "failed", error))
        return result

    def before(self, result, name, listener):
        method = getattr(result, name)

        def both(*arguments):
            listener(*arguments)
            return method(*arguments)

        setattr(result, name, both)

    def record(self, test, outcome, error):
        test = getattr(test, "test_case", test) if type(test).__name__ == "_SubTest" else test
        if not isinstance(test, unittest.TestCase):
            return self.record_fixture(test.id(), outcome, error)
        file = self.tests[test.id()][1] if test.id() in self.tests else file_of(test)
        if not stands_for_module(test):
            prefix = "%s.%s." % (type(test).__module__, type(test).__qualname__)
            path = [type(test).__qualname__, test.id()[len(prefix) :]] if test.id().startswith(prefix) else [test.id()]
            steering.note("test", file, path=path, outcome=outcome, output=explain(error))
        elif outcome == "failed":
            steering.note("unbuilt", file, output=explain(error))

    def record_fixture(self, description, outcome, error):
        """A set-up that fails or skips, as in "setUpClass (module.Class)", does so for each of its tests."""
        step, _, owner = description.rstrip(")").partition(" (")
        tests = [test for name, (test, _) in self.tests.items() if step.startswith("setUp") and name.startswith(owner + ".")]
        for test in tests:
            self.record(test, outcome, error)
        if not tests and outcome == "failed":
            steering.note("crash")
