"""type_in_rime.py FOLDER KEYS: print what librime commits for the keys, with the folder's deployed schema."""

import ctypes
import sys
from ctypes import byref, c_char_p, c_int, c_size_t


class Traits(ctypes.Structure):
    _fields_ = [("data_size", c_int), *((name, c_char_p) for name in ("shared", "user", "name", "code", "version"))]


class Commit(ctypes.Structure):
    _fields_ = [("data_size", c_int), ("text", c_char_p)]


if __name__ == "__main__":
    folder, keys = (argument.encode() for argument in sys.argv[1:])
    rime = ctypes.CDLL("librime.so.1")
    rime.RimeInitialize(byref(Traits(ctypes.sizeof(Traits) - 4, folder, folder)))
    rime.RimeCreateSession.restype = c_size_t
    session, commit = c_size_t(rime.RimeCreateSession()), Commit(ctypes.sizeof(Commit) - 4)
    rime.RimeSimulateKeySequence(session, keys)
    rime.RimeGetCommit(session, byref(commit))
    sys.stdout.buffer.write(commit.text)
    rime.RimeFinalize()
