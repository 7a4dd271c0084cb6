"""The houserules side: a running `houserules play --json`."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

# One line of `play --json`.
State = dict[str, Any]


class Engine:
    def __init__(self, requests: IO[str], answers: IO[str]) -> None:
        self.requests = requests
        self.answers = answers

    def read(self) -> State:
        line = self.answers.readline()
        if not line:
            raise RuntimeError("houserules has stopped")
        state: State = json.loads(line)
        if not state["ok"]:
            raise RuntimeError(state["error"])
        return state

    def send(self, line: str) -> State:
        print(line, file=self.requests, flush=True)
        return self.read()


@contextmanager
def start_engine(binary: str, arguments: list[str]) -> Iterator[Engine]:
    command = [binary, "play", "--json", *arguments]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        assert process.stdin is not None
        assert process.stdout is not None
        engine = Engine(process.stdin, process.stdout)
        engine.read()
        yield engine
