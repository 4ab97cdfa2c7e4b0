"""The numbers that the hard bot's search relies on, fitted to games that it played against itself.

In LEAD, DISCARD and FOLLOW, a row is a feature that policy.py computes, in the same order. A column
is a kind of suit, and where QS is:

    clubs, diamonds, or spades after QS  |        hearts          |     spades
         unseen     held     played      | unseen  held   played  | unseen  held
"""

# fmt: off
LEAD = (
    (-1.0, -0.3,  0.0, -0.4,  0.5,  0.0,  1.2,  0.3),  # the suit itself
    ( 0.3,  1.9,  0.5, -3.2, -1.9, -3.2,  0.0,  1.1),  # the highest card, not the lowest
    ( 5.1,  0.8,  1.5,  0.6,  0.2, -0.7,  1.2, -0.1),  # chance that it wins
    (-15.0, -5.8, -5.8, -7.0, -5.2, -4.1, -3.0, -4.8),  # the same, times chance of a void
    ( 0.8,  1.5, -0.6, -0.6, -0.8, -0.4,  2.4,  0.8),  # chance of a void
    (-5.0, -7.8, -1.1, -2.7, -5.1, -1.3,  0.0, -3.6),  # nobody else holds the suit
    ( 1.7,  3.7,  1.1,  2.1,  5.7,  1.2,  2.1,  3.5),  # one card held
    ( 0.2,  1.1,  0.3,  0.1,  1.9,  0.5, -0.8, -1.9),  # two cards held
    (-0.3, -2.1, -0.4,  0.3, -1.7, -0.7,  5.0,  1.8),  # cards held
    ( 0.5,  1.3, -0.6,  0.8,  2.0,  0.3, -1.9, -4.5),  # cards unseen
    (-4.6,  5.3,  0.7, -4.0,  1.7, -0.7,  1.9,  0.5),  # share of those that are lower
    (-1.7,  3.3, -0.1, -2.0,  2.4, -0.1, -1.3, -1.1),  # if low, chance that our highest wins
    (-0.8,  1.5, -0.8,  0.0,  1.2,  0.8, -1.1, -1.1),  # if high, chance that our lowest wins
    (-12.7, -0.7,  0.1, -0.7,  2.1,  2.5,  0.3, -0.8),  # if high, chance of a void
    ( 0.0,  0.0,  0.0,  0.0,  0.0,  0.0, -16.8, -1.8),  # it is AS or KS
    ( 0.0,  0.0,  0.0,  0.0,  0.0,  0.0, -5.2,  4.4),  # it leaves AS or KS behind
    ( 0.0,  0.0,  0.0,  0.0,  0.0,  0.0,  0.0, -5.2),  # it is QS: chance that she wins
)
DISCARD = (
    (-0.1,  0.6,  0.1,  0.2,  0.0, -0.1, -0.1, -0.6),  # the suit itself
    (-0.1,  0.6,  0.1,  0.2,  0.0, -0.1, -0.1, -0.6),  # the highest card, not the lowest
    ( 2.1,  1.3,  0.8,  4.2,  0.0,  2.2,  1.9, -0.2),  # chance that it wins
    (-1.8,  0.0, -1.2, -1.6,  0.0, -2.2, -2.1,  1.1),  # the same, times chance of a void
    ( 0.3,  0.1,  0.1,  0.6,  0.0,  0.6,  0.5,  1.1),  # chance of a void
    (-1.3,  0.0,  0.0, -2.5,  0.0, -0.5,  0.0,  0.0),  # nobody else holds the suit
    ( 2.2, -1.8,  0.6,  1.7,  0.0,  0.3,  2.0,  0.3),  # one card held
    ( 1.2, -0.6,  0.3,  0.6,  0.0,  0.1,  0.6, -0.3),  # two cards held
    (-2.1,  1.4, -0.8, -4.9,  0.0, -2.4, -5.0,  0.7),  # cards held
    ( 1.4,  0.2,  0.4,  1.1,  0.0,  1.0,  1.4, -1.4),  # cards unseen
    ( 4.0,  1.1,  1.3,  4.2,  0.0,  1.9,  3.1,  0.0),  # share of those that are lower
    ( 0.0,  0.0,  0.0,  0.0,  0.0,  0.0,  0.0,  0.0),  # if low, chance that our highest wins
    ( 1.7, -0.1,  0.8,  1.9,  0.0,  1.3,  1.4,  0.1),  # if high, chance that our lowest wins
    ( 0.3,  0.1,  0.1,  0.6,  0.0,  0.6,  0.5,  1.1),  # if high, chance of a void
    ( 0.0,  0.0,  0.0,  0.0,  0.0,  0.0,  3.9,  1.0),  # it is AS or KS
    ( 0.0,  0.0,  0.0,  0.0,  0.0,  0.0,  0.0,  0.0),  # it leaves AS or KS behind
    ( 0.0,  0.0,  0.0,  0.0,  0.0,  0.0,  0.0,  0.0),  # it is QS: chance that she wins
)
FOLLOW = (
    ( 0.9,  1.3,  0.5, -1.2, -0.4, -2.0,  0.9,  0.1),  # the suit itself
    (-2.1, -0.7, -0.8, -3.8, -3.5, -5.0,  0.1, -0.7),  # we can duck
    ( 1.2,  2.0,  1.8,  7.0,  3.9,  7.7,  4.5,  2.0),  # we play last
    ( 0.9,  0.3, -1.1, -1.7, -2.1, -3.5, -0.6, -0.8),  # we can duck, and play last
    ( 1.4,  0.8,  0.5,  4.4,  1.9,  3.0, -0.4,  1.2),  # we play third
    (-3.7, -3.7, -3.1, -3.8, -3.5, -4.5, -2.9, -1.6),  # we can duck a trick with hearts
    ( 0.0,  0.0, -8.8,  0.0,  0.0, -4.7,  0.0,  0.0),  # QS is in the trick, and avoidable
    (-1.7,  1.2,  1.1, -0.1,  1.2,  0.9, -0.1,  0.5),  # chance of a void after us
    (-8.7, -3.0, -2.5, -0.4,  1.1, -0.5, -0.9, -0.4),  # the same, if we can duck
    (-5.0, -3.0, -3.2, -1.4, -1.6,  0.8, -1.3, -2.5),  # chance that our lowest wins
    (-1.2, -2.7, -2.4, -5.5, -7.3, -2.0, -0.1, -5.3),  # the same, if we can duck
    ( 3.1,  0.8,  2.1,  3.2,  3.7,  1.4, -0.9,  1.7),  # chance that our highest wins
    ( 1.1,  3.0,  0.4,  3.4,  5.5,  1.0,  1.8,  0.0),  # two cards held
    ( 2.8,  2.7,  1.9, -0.5,  1.1,  0.9,  1.5, -0.7),  # cards unseen
    (-2.7,  2.7,  0.2, -0.2, -0.4,  1.7,  1.8,  0.3),  # added risk of winning discards
    (-0.1, -2.1,  0.7, -1.5, -1.2, -2.4,  0.0, -0.7),  # nobody else holds the suit
    (-1.3, -1.9, -2.4, -3.9, -3.7, -3.6, -1.1, -1.1),  # cards held
)

# What the cards kept after a pass are worth; more is better. The three rows of a table are for
# clubs or diamonds, for hearts, and for spades.
KEPT_CARD = (  # By rank.
    ( 3.2,  5.5,  3.2,  2.6,  1.1,  0.1, -0.3, -1.0, -2.0, -2.7, -3.0, -3.6, -4.7),
    (10.4, 10.6,  9.4,  8.0,  5.0,  2.9,  1.9,  0.1, -1.6, -3.3, -4.8, -5.9, -6.2),
    ( 5.3,  4.7,  4.9,  4.6,  4.7,  4.6,  5.6,  4.7,  4.6,  4.3, -11.5, -4.5, -5.1),
)
KEPT_LENGTH = (  # By the number of cards, up to six.
    ( 4.7,  1.6, -1.3, -2.4, -1.7,  1.0,  4.9),
    ( 6.5, -0.9, -2.8, -2.6, -0.7,  2.9,  7.2),
    ( 1.3, -0.4, -0.7, -0.8, -0.6,  1.5,  4.3),
)
KEPT_LOWEST = (  # By the rank of the lowest of two or more.
    (-0.1,  1.6,  0.6, -0.7, -1.9, -1.5, -1.8, -2.9, -2.3, -2.0, -2.5, -1.5,  0.0),
    (-1.3, -0.7, -1.2,  1.0, -0.4, -0.4, -1.4, -2.8, -1.8, -2.4, -0.3,  0.1,  0.0),
    ( 1.1,  0.5, -0.2,  0.7,  0.3,  0.3, -0.7, -0.4, -0.8, -0.7, -0.9, -0.9,  0.0),
)
# By the number of spades below QS, up to five.
KEPT_QUEEN = (-1.9, -4.8, -3.7, -2.0, -1.4, -0.9)
KEPT_ACE_OR_KING = (-6.1, -9.4, -4.1,  1.9,  3.0,  2.6)

# How much more likely a player is to hold a card for having made a move. The key is the move and
# the kind of its card (see dealer.py). The columns are for these cards:
#   1-3  in the same suit: below, between and above that card and the one that was winning the trick
#   4-5  QS; and AS or KS, while QS has not been played
#   6    the jacks and higher cards of other suits
CLUES = {
    ("led", "plain"):                    (0.63, 1.00, 0.54, 1.85, 1.17, 1.07),
    ("led", "heart"):                    (0.74, 1.00, 1.04, 1.51, 1.15, 1.24),
    ("led", "low spade"):                (0.63, 1.00, 0.98, 0.33, 0.83, 0.98),
    ("led", "high spade"):               (1.15, 1.00, 1.00, 1.78, 1.17, 1.70),
    ("ducked", "plain"):                 (1.11, 0.06, 0.92, 0.97, 1.03, 1.00),
    ("ducked", "heart"):                 (1.64, 0.07, 1.96, 0.89, 0.94, 1.00),
    ("ducked", "low spade"):             (1.21, 0.10, 0.61, 1.02, 1.39, 0.99),
    ("ducked", "high spade"):            (1.12, 0.24, 1.00, 0.40, 0.74, 0.95),
    ("ducked needlessly", "plain"):      (1.02, 0.12, 0.63, 1.12, 1.07, 1.05),
    ("ducked needlessly", "heart"):      (1.00, 1.00, 1.00, 1.00, 1.00, 1.00),
    ("ducked needlessly", "low spade"):  (1.23, 0.26, 0.85, 1.90, 0.48, 0.99),
    ("ducked needlessly", "high spade"): (1.21, 0.23, 1.00, 0.39, 0.52, 1.14),
    ("overtook", "plain"):               (0.83, 0.93, 0.22, 1.43, 0.94, 1.01),
    ("overtook", "heart"):               (0.27, 0.54, 1.33, 0.98, 1.31, 1.17),
    ("overtook", "low spade"):           (1.02, 1.15, 0.16, 0.90, 1.23, 0.98),
    ("overtook", "high spade"):          (0.87, 1.02, 1.00, 4.00, 0.52, 0.98),
    ("won", "plain"):                    (0.86, 1.22, 0.08, 1.15, 1.00, 0.99),
    ("won", "heart"):                    (0.36, 1.31, 0.28, 1.09, 1.30, 1.29),
    ("won", "low spade"):                (0.87, 1.25, 0.30, 1.48, 0.32, 1.02),
    ("won", "high spade"):               (1.05, 1.05, 1.00, 0.85, 0.69, 1.00),
    ("discarded", "plain"):              (0.74, 1.00, 0.24, 0.43, 0.67, 0.95),
    ("discarded", "heart"):              (0.72, 1.00, 0.08, 0.51, 0.63, 0.92),
    ("discarded", "low spade"):          (0.56, 1.00, 0.38, 0.75, 0.53, 1.14),
    ("discarded", "high spade"):         (0.86, 1.00, 1.00, 0.31, 0.60, 1.00),
    ("passed", "plain"):                 (0.79, 1.00, 0.43, 0.93, 0.98, 0.99),
    ("passed", "heart"):                 (0.87, 1.00, 0.70, 1.04, 0.98, 1.04),
    ("passed", "low spade"):             (0.65, 1.00, 0.60, 1.06, 1.17, 2.23),
    ("passed", "high spade"):            (0.74, 1.00, 1.00, 0.86, 0.82, 1.07),
}
# The same for the player whom we passed to, who has passed dangerous cards on too.
RECEIVER = (1.00, 1.00, 1.00, 0.57, 0.35, 0.47)
# fmt: on
