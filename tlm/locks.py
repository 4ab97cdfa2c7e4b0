"""Advisory file locks. The system frees one when its file is closed or its process ends."""

import fcntl


def try_lock(descriptor: int, shared: bool = False) -> bool:
    """Locks an open file without waiting, and returns whether it got the lock."""
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
