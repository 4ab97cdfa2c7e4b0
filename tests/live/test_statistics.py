import asyncio
import json
import os

import aio_pika
import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import defer

from tests.live import rabbit
from tests.live.processes import BIN, PATIENCE, connect, run, wait_until

PUZZLE = "NEW BEE letters=ahortwy center=w"
FIGURES = {"total_games": 7, "total_valid_words": 30, "total_pangrams": 2, "highest_score": 9}


@pytest.fixture
def serve_stats(launch):
    def serve_stats(*flags):
        twistd = [BIN / "twistd", "-n", "--pidfile=", "tlm-stats"]
        return launch(*twistd, "--port", "0", "--interface", "127.0.0.1", *flags)

    return serve_stats


async def play(server, *words):
    peer = await server.connect()
    for line in ("MODE JSON", PUZZLE, *(f"SUBMIT {word}" for word in words)):
        assert (await peer.ask(line))["ok"]
    peer.transport.loseConnection()


def pangram(game, score=16):
    return f"Pangram 'throwaway' found in game {game} (new total score: {score})"


@ensureDeferred
async def test_three_ways_to_the_same_figures_across_a_kill(serve, serve_stats):
    server = serve("--stats-port", "0")
    port = server.wait_for_log(r"Statistics on port (\d+)")[1]
    separate = serve_stats()
    readers = [await connect(f"tcp:127.0.0.1:{port}"), await separate.connect()]
    for reader in readers:
        assert await reader.send("TOTALGAMES") == "Total games started: 0"
        assert (await reader.send("SET ate")).startswith("Error: Unknown command")
    games = [defer.ensureDeferred(play(server, "what", "what", "throwaway")) for _ in range(20)]
    await defer.gatherResults(games)
    expected = "Games: 20 | Valid words: 40 | Pangrams: 20 | Highest score: 17"
    for reader in readers:
        heard = [await reader.line() for _ in range(20)]
        assert sorted(heard) == sorted(f"* {pangram(game, 17)}" for game in range(1, 21))
        assert await reader.send("STATS") == expected
    server.kill()
    result = run(BIN / "tlm_client", "127.0.0.1", separate.port, input="ALL\nEXIT\n")
    assert (result.returncode, result.stdout) == (0, f"{expected}\nGoodbye!\nConnection closed.\n")
    server = serve()
    assert await (await server.connect()).send("STATS") == expected
    await play(server, "throwaway")
    assert await readers[1].line() == f"* {pangram(21)}"


def test_the_statistics_server_makes_no_database(serve_stats, tmp_path):
    server = serve_stats()
    assert server.finish() == 1
    assert "Start the game server on it first" in server.log
    assert list(tmp_path.iterdir()) == []


@ensureDeferred
async def test_the_json_file_is_taken_over_once_and_kept_current(serve, tmp_path):
    file = tmp_path / "stats.json"
    file.write_text(json.dumps(FIGURES), encoding="utf-8-sig")
    server = serve("--stats-json", "stats.json")
    await play(server, "what", "throwaway")
    after = {"total_games": 8, "total_valid_words": 32, "total_pangrams": 3, "highest_score": 17}
    wait_until(lambda: json.loads(file.read_bytes()) == after)
    server.kill()
    peer = await serve("--stats-json", "stats.json").connect()
    assert (
        await peer.send("STATS") == "Games: 8 | Valid words: 32 | Pangrams: 3 | Highest score: 17"
    )


@ensureDeferred
async def test_a_file_that_is_ahead_of_a_used_database_is_copied_first(serve, tmp_path):
    server = serve()
    await play(server)
    server.kill()
    (tmp_path / "stats.json").write_text(json.dumps(FIGURES))
    serve("--stats-json", "stats.json")
    wait_until(lambda: json.loads((tmp_path / "stats.json").read_text())["total_games"] == 1)
    assert json.loads((tmp_path / "stats.json.bak").read_text()) == FIGURES


@pytest.mark.parametrize(
    "damage", ['{"total_games": 3', "", "[]", "{}", json.dumps(FIGURES | {"total_games": -1})]
)
def test_a_damaged_json_file_is_reported_and_left(serve, tmp_path, damage):
    (tmp_path / "stats.json").write_text(damage)
    server = serve("--stats-json", "stats.json")
    assert server.finish() == 1
    (line,) = server.log.splitlines()
    assert "stats.json" in line
    assert [file.read_text() for file in tmp_path.iterdir()] == [damage]


@pytest.fixture
def broker(tmp_path_factory):
    if not rabbit.SERVER:
        pytest.skip("needs RabbitMQ: install Debian's rabbitmq-server")
    broker = rabbit.Rabbit(tmp_path_factory.mktemp("rabbit"))
    yield broker
    broker.close()


async def bind(channel):
    exchange = await channel.declare_exchange("bee.events", "topic", durable=True)
    await (await channel.declare_queue("tests", durable=True)).bind(exchange, "bee.pangram")


def collect(game):
    """Take messages from the tests' queue, up to the one for this game."""

    async def take(channel):
        messages = []
        async with (
            asyncio.timeout(PATIENCE),
            (await channel.get_queue("tests")).iterator() as queue,
        ):
            async for message in queue:
                await message.ack()
                messages.append(message)
                if message.headers.get("game") == game:
                    break
        return messages

    return take


@ensureDeferred
async def test_events_outlast_the_broker_and_reach_each_socket_once(serve, serve_stats, broker):
    broker.start()
    broker.with_channel(bind)
    server = serve(env={**os.environ, "AMQP_URL": broker.url})
    await play(server)
    stats = serve_stats("--amqp", broker.url)
    reader = await stats.connect()
    stats.wait_for_log("Listening to RabbitMQ")

    await play(server, "what", "throwaway")
    (message,) = broker.with_channel(collect(2))
    assert message.body.decode() == pangram(2, 17)
    assert (message.content_type, message.delivery_mode) == ("text/plain", 2)
    assert (message.headers["word"], message.headers["score"]) == ("throwaway", 17)
    assert message.message_id

    broker.kill()
    await play(server, "throwaway")
    server.wait_for_log("Publishing to RabbitMQ failed")
    server.kill()
    restarted = serve("--amqp", broker.url)  # This time the broker is down from the start.
    await play(restarted, "throwaway")
    broker.start()
    delivered = {each.body.decode() for each in broker.with_channel(collect(4))}
    assert delivered - {pangram(2, 17)} == {pangram(3), pangram(4)}  # A kill may undo our ack.

    stats.wait_for_log("(?s)Listening to RabbitMQ.*Listening to RabbitMQ")

    async def publish(channel):
        exchange = await channel.get_exchange("bee.events")
        await exchange.publish(
            aio_pika.Message(message.body, message_id=message.message_id), "bee.pangram"
        )
        await exchange.publish(aio_pika.Message(b"From elsewhere\x1b[2J\n| x"), "bee.pangram")

    broker.with_channel(publish)
    assert [await reader.line() for _ in range(4)] == [
        f"* {text}" for text in (pangram(2, 17), pangram(3), pangram(4), "From elsewhere?[2J?| x")
    ]
    for process in (restarted, stats):
        process.process.terminate()
        process.finish()
        assert "Server Shut Down" in process.log
    assert "hunter2" not in server.log + restarted.log + stats.log
