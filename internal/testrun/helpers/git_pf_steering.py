"""What the helpers that Python loads have in common."""
import json
import os

SCRATCH = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
with open(os.path.join(SCRATCH, "steering.json"), encoding="utf-8") as file:
    settings = json.load(file)
ROOT, OUTSIDE, SKIP_LINT = settings["root"], settings.get("outside"), settings["skipLint"]
ONLY = {os.path.realpath(path) for path in settings.get("only", [])}
# A part of the tests cannot reach a coverage threshold either.
SKIP_THRESHOLDS = SKIP_LINT or bool(ONLY)


def note(kind, file=None, open=open, dumps=json.dumps, **fields):  # a test may replace these
    with open(os.path.join(SCRATCH, "events.jsonl"), "a", encoding="utf-8") as events:
        events.write(dumps(dict(fields, kind=kind, file=file)) + "\n")


def within(folder, path):
    return (path + os.sep).startswith(folder + os.sep)


def steers():
    return os.environ.get("GIT_PF_STEERING") == os.path.basename(SCRATCH)


def enter_tests():
    """What this process starts from now on is started by tests."""
    os.environ.pop("GIT_PF_STEERING", None)
    if "PATH" in os.environ:
        os.environ["PATH"] = os.pathsep.join(d for d in os.environ["PATH"].split(os.pathsep) if not within(SCRATCH, d))
