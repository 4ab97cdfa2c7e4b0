from tlm.games.bee import choosing, wording
from tlm.games.bee.hive import hive_of
from tlm.games.bee.rules import SpellingBee
from tlm.games.days import today
from tlm.games.game import SUBMIT, Game, TournamentFormat, Verb

SPELLING_BEE = Game(
    key="bee",
    title="Spelling Bee",
    min_seats=1,
    max_seats=50,
    rules=SpellingBee,
    wording=wording,
    verbs=(
        SUBMIT,
        Verb("SHUFFLE", "", "show the letters in another order", asks=True),
        Verb("FOUND", "", "list the words found so far", asks=True),
        Verb("HINTS", "", "count what is left to find", asks=True),
        Verb("REVEAL", "", "end the game and show the answers (host)", host_only=True),
    ),
    own_options=choosing.OPTIONS,
    bots={},
    statistics=("valid_words", "pangrams", "highest_score"),
    prepare=hive_of,
    settle=choosing.settle,
    afresh=choosing.afresh,
    board=lambda context: today(context).isoformat(),
    once_per="date",
    daily=choosing.daily,
    bare_guesses=True,
    summary=wording.summary,
    shared=True,
    abandon_minutes=60,
    tournament=TournamentFormat(
        table_size=1,
        settle=choosing.against_the_clock,
        share=choosing.shared_puzzle,
        duplicate=True,
    ),
)
