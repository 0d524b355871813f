"""Formulations that go wrong on the tower of two discs, and on no other puzzle."""

import os
import signal

import saitan


def _is_the_victim(formulation):
    return len(formulation.task.variables) == 2


class KillsItsWorker(saitan.Basic):
    def encode(self):
        if _is_the_victim(self):
            os.kill(os.getppid(), signal.SIGKILL)  # the batch's worker, which started this engine
            os._exit(1)
        super().encode()


class KillsItself(saitan.Basic):
    def encode(self):
        if _is_the_victim(self):
            os._exit(1)
        super().encode()


class TooTight(saitan.Basic):
    def encode(self):
        super().encode()
        if _is_the_victim(self) and self.horizon <= 3:
            self.model.add_bool_or([])
