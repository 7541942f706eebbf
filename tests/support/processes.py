import time

import psutil


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def working_in(folder):
    """The processes whose working folder is under `folder`. In a sandbox, `$$` is not a number that we can use."""
    return [it.pid for it in psutil.process_iter(["cwd"]) if (it.info["cwd"] or "").startswith(f"{folder}/")]


def gone(pid):
    def ended():
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(ended, 10)
