"""Takes one push through a check with the model that the environment names.

Usage: whole_check.py FOLDER

Nobody knows what the model will ask, so each answer is the question's own
reference answer, read from the repository's private state.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BEFORE = '''def accept(size: int, used: int, quota: int) -> bool:
    """Says whether an upload fits."""
    if size <= 0:
        return False
    if used + size > quota:
        return False
    return True
'''
TRIES = 4


def git(*args: str, must: bool = True) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(["git", *args], stdin=subprocess.DEVNULL, capture_output=True, text=True, start_new_session=True)
    if must and done.returncode != 0:
        sys.exit(f"git {' '.join(args)}: {done.stderr}")
    return done


def objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects(item)


def reference_answer(prompt: str) -> str:
    for path in Path(".git/sphinx/checks").iterdir():
        for item in objects(json.loads(path.read_text(encoding="utf-8"))):
            if item.get("prompt") == prompt and "key" in item:
                return str(item["key"]["text"])
    sys.exit("the question's key is not in the state")


def make_change() -> None:
    git("init", "-q", "--bare", "-b", "main", "remote.git")
    git("clone", "-q", "remote.git", "work")
    os.chdir("work")
    git("config", "user.name", "Dev")
    git("config", "user.email", "dev@example.com")
    Path(".sphinxconfig").write_text('{"requireModel": true, "backgroundPreparation": false}\n')
    Path("quota.py").write_text(BEFORE)
    git("add", ".")
    git("commit", "-q", "-m", "Add a quota")
    git("push", "-q", "-u", "origin", "HEAD:main")
    git("sphinx", "install")
    Path("quota.py").write_text(BEFORE.replace("size > quota", "size >= quota"))
    git("commit", "-q", "-a", "-m", "Keep a byte free")


def answer_until_passed() -> None:
    """Allows for a small model that needs several tries at a usable reply."""
    for _ in range(TRIES):
        asked = git("sphinx", "check", "--json", must=False)
        if asked.returncode != 0:
            print("no question:", asked.stderr.strip(), flush=True)
            continue
        check = json.loads(asked.stdout)
        question = check["question"]
        text = reference_answer(question["prompt"])
        print(f"question: {question['prompt']}\nanswer: {text}", flush=True)
        result = json.loads(git("sphinx", "answer", check["id"], "--question", question["id"], "--text", text, "--json").stdout)
        print("verdict:", result["verdict"], flush=True)
        if result["status"] == "passed":
            return
    sys.exit(f"the check did not pass in {TRIES} tries")


def main(folder: str) -> None:
    os.makedirs(folder)
    os.chdir(folder)
    make_change()
    if git("push", must=False).returncode == 0:
        sys.exit("the push was not held")
    began = time.monotonic()
    answer_until_passed()
    git("push")
    (receipt,) = json.loads(git("sphinx", "receipts", "--json").stdout)
    if receipt["examiner"] != os.environ["SPHINX_PROVIDER"]:
        sys.exit(f"the receipt names {receipt['examiner']}")
    print(f"passed and pushed in {time.monotonic() - began:.0f} s\n{git('sphinx', 'usage').stdout}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
