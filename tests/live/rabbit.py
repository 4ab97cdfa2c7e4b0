"""A real RabbitMQ of the tests' own, in a scratch folder and on private loopback ports."""

import asyncio
import contextlib
import os
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import aio_pika

from tests.live.processes import run, wait_until

# Debian's wrapper on the PATH would switch to the system's own user and data.
SERVER = shutil.which("rabbitmq-server", path="/usr/lib/rabbitmq/bin")


def free_ports(count):
    with contextlib.ExitStack() as stack:
        holders = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [holder.getsockname()[1] for holder in holders]


class Rabbit:
    def __init__(self, folder):
        self.port, distribution, epmd = free_ports(3)
        self.url = f"amqp://tester:hunter2@127.0.0.1:{self.port}/"
        self._folder = folder
        self._process = None
        (folder / "plugins").write_text("[].")
        (folder / "rabbitmq.conf").write_text(
            "default_user = tester\ndefault_pass = hunter2\n"
            "distribution.listener.interface = 127.0.0.1\n"
        )
        self._environment = {
            **os.environ,
            "HOME": str(folder),
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(epmd),
            # Erlang would spin while it waits, on cores that the servers need.
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+sbwt none +sbwtdcpu none +sbwtdio none",
            "RABBITMQ_NODENAME": "tlm@localhost",
            "RABBITMQ_NODE_IP_ADDRESS": "127.0.0.1",
            "RABBITMQ_NODE_PORT": str(self.port),
            "RABBITMQ_DIST_PORT": str(distribution),
            "RABBITMQ_MNESIA_BASE": str(folder / "data"),
            "RABBITMQ_LOG_BASE": str(folder / "log"),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
        }
        # Started here, or Erlang would start one as a daemon that outlives the tests.
        self._epmd = self._spawn("epmd")

    def _spawn(self, program):
        with (self._folder / "output").open("a") as output:
            return subprocess.Popen(
                [program],
                env=self._environment,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=0,
            )

    def start(self):
        self._process = self._spawn(SERVER)

        def listening():
            assert self._process.poll() is None, (self._folder / "output").read_text()
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        wait_until(listening, patience=120)

    def set_memory_limit(self, fraction):
        """With 0 the broker raises its memory alarm, and blocks every publisher."""
        control = Path(SERVER).with_name("rabbitmqctl")
        done = run(control, "set_vm_memory_high_watermark", fraction, env=self._environment)
        assert done.returncode == 0, done.stderr

    @property
    def is_running(self):
        return self._process is not None

    def kill(self):
        if self._process:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None

    def close(self):
        self.kill()
        self._epmd.kill()
        self._epmd.wait()

    def with_channel(self, work):
        async def connected():
            async with await aio_pika.connect(self.url) as connection:
                return await work(await connection.channel())

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, connected()).result()
