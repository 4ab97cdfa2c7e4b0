from tlm.games.chain import bot, wording
from tlm.games.chain.rules import WordChain
from tlm.games.game import SUBMIT, Game
from tlm.games.guess import WORD_STATISTICS
from tlm.games.options import number

WORD_CHAIN = Game(
    key="chain",
    title="Word Chain",
    min_seats=2,
    max_seats=5,
    rules=WordChain,
    wording=wording,
    verbs=(SUBMIT,),
    own_options=(number("target", 50, 1, 100_000, whole=True), number("seconds", 30, 0.1, 3600)),
    bots={"easy": bot.EASY, "hard": bot.HARD},
    statistics=WORD_STATISTICS,
    rated=True,
    bare_guesses=True,
)
