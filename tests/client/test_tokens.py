"""The files in which the client keeps its players."""

import os

import pytest

from tlm.client import tokens
from tlm.client.identity import Identity
from tlm.client.tokens import Player, TokenFiles

ANN, BOB = Player("a1", "Zoë"), Player("b2", "山田", registered=True)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    return tmp_path / "tlm"


def leave_behind(*players):
    """Each runs the client, as someone else, and exits."""
    for player in players:
        files = TokenFiles("host", 1)
        files.save(player)
        os.utime(files._file, (len(files.available()) + 1,) * 2)
        os.close(files._file)


def test_someone_else_leaves_the_saved_player_alone(folder):
    leave_behind(ANN, BOB)
    TokenFiles("host", 1).save(None)
    assert TokenFiles("host", 1).available() == [BOB, ANN]
    assert TokenFiles("host", 2).available() == []


@pytest.mark.parametrize(("answer", "player"), [("", BOB), ("2", ANN), ("ZOË", ANN)])
def test_any_saved_player_can_come_back(folder, answer, player):
    leave_behind(ANN, BOB)
    shown = []
    identity = Identity(TokenFiles("host", 1), shown.append)
    identity.offer_saved_players()
    identity.answer(answer)
    assert shown == ["Continue as 山田, or someone else?", "Also saved here: type 2 for Zoë."]
    assert (identity.player, identity.question) == (player, None)
    assert player not in TokenFiles("host", 1).available()


def test_two_clients_cannot_take_one_player(folder):
    leave_behind(ANN)
    assert [TokenFiles("host", 1).claim(ANN) for _ in range(2)] == [True, False]


def test_a_file_that_holds_only_a_token_is_read(folder):
    files = TokenFiles("Host", 1)
    (folder / "host_1_0.token").write_text("ab" * 18)
    assert files.available() == [Player("ab" * 18)]
    assert files.claim(Player("ab" * 18))


@pytest.mark.parametrize("text", ["{", "{}", "a\nQUIT", '{"token":"a","name":"\\u001b"}'])
def test_a_damaged_file_is_passed_over(folder, text):
    files = TokenFiles("host", 1)
    (folder / "host_1_0.token").write_text(text)
    assert files.available() == []


def test_when_every_file_is_used_the_oldest_is_replaced(folder, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_PLAYERS", 2)
    leave_behind(ANN, BOB, cy := Player("c3", "Cy"))
    assert set(TokenFiles("host", 1).available()) == {BOB, cy}


def test_a_folder_that_cannot_be_made_is_reported(folder):
    folder.write_text("")
    files = TokenFiles("host", 1)
    files.save(ANN)
    assert (files.available(), files.problem[:25]) == ([], "Your token cannot be kept")
