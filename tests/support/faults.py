"""A checkout with every kind of uncommitted work, and a cheap fix for it."""

import truegreen

CHECK = "grep -q new c.txt"
FIX = "for name in a b c; do echo new > $name.txt; done; rm -r old; echo new > old"
FIXED = {"a.txt": b"new\n", "b.txt": b"new\n", "c.txt": b"new\n", "old": b"new\n"}
RUN = ("run", "Renew the files.", "--check", CHECK, "--agent-cmd", FIX)


def at_work(project):
    names = ("a.txt", "b.txt", "c.txt", "old/file", "mine.txt")
    project.commit(dict.fromkeys(names, "old\n") | {".gitignore": ".env\n"})
    project.write({"mine.txt": "stashed\n"}).git("stash")
    project.write({"mine.txt": "staged\n"}).git("add", "-A")
    return project.write({"mine.txt": "unstaged\n", "notes.txt": "untracked\n", ".env": "ignored\n"})


def fixed(state):
    """What `Project.state` gives once the fix is in."""
    return {name: content for name, content in state.items() if name != "old/file"} | FIXED


def run(project, command=FIX, *, check=CHECK, **options):
    return truegreen.run("Renew the files.", agent_cmd=command, check=check, path=project.root, **options)
