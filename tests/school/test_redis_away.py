import asyncio
import socket
import subprocess

import pytest
from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

from camit_site.channel_layer import RedisLayer
from tests.running_site import PATIENCE_S


def test_sockets_hear_each_other_again_once_redis_is_back(tmp_path):
    path, servers = tmp_path / "r", []

    async def start_redis():
        command = ["redis-server", "--port", "0", "--unixsocket", path.name, "--save", ""]
        servers.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL))
        while not path.exists():
            await asyncio.sleep(0.02)

    async def hear(word):
        while (await here.receive(channel))["type"] != word:
            pass

    async def until_heard(word):
        hearing = asyncio.create_task(hear(word))
        while not hearing.done():
            await there.group_send("pages", {"type": word})
            await asyncio.sleep(0.05)

    async def story():
        nonlocal channel
        await start_redis()
        await here.group_add("pages", channel := await here.new_channel())
        await until_heard("before")
        servers[0].kill()
        servers[0].wait()
        path.unlink()
        await there.group_send("pages", {"type": "lost"})
        await here.send(channel, {"type": "own"})
        await hear("own")
        await start_redis()
        await until_heard("after")

    here, there, channel = RedisLayer([f"unix://{path}"]), RedisLayer([f"unix://{path}"]), ""
    try:
        asyncio.run(asyncio.wait_for(story(), PATIENCE_S))
    finally:
        for server in servers:
            server.kill()
            server.wait()


def test_sending_a_run_gives_up_rather_than_hold_a_page():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        app = Celery(broker=f"redis://127.0.0.1:{closed.getsockname()[1]}", set_as_current=False)
        app.conf.broker_transport_options = settings.CELERY_BROKER_TRANSPORT_OPTIONS
        app.conf.broker_connection_max_retries = settings.CELERY_BROKER_CONNECTION_MAX_RETRIES
        with pytest.raises(OperationalError):
            app.send_task("camit.work", [1])
