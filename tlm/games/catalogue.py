"""Every game that can be played in a room."""

from tlm.games.bee.game import SPELLING_BEE
from tlm.games.chain.game import WORD_CHAIN
from tlm.games.hearts.game import HEARTS
from tlm.games.match.game import RACE

GAMES = {game.key: game for game in (RACE, WORD_CHAIN, SPELLING_BEE, HEARTS)}
