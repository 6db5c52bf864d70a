"""Whole campaigns, played at random or on the suggestions."""

from random import Random
from typing import get_args

from gm_assist.rules.allowance import allowance
from gm_assist.rules.engine import Choose, Decide, Dice, Lookup, Question

DUNGEONS = ("castle", "tutorial", "derelict")


def any_answer(play, random):
    question = play.question
    if isinstance(question, Choose | Decide):
        assert len(question.options) > 1
        return random.choice([play.menu.suggestion, *(option.label for option in play.menu.options)])
    if isinstance(question, Dice):
        return (random.randint(1, question.sides),)
    if isinstance(question, Lookup):
        return random.randrange(question.rows)
    return random.choice([1, 100, *range(5, 100, 5)])


def questions(play, random):
    """A whole campaign, stopping at each question."""
    while not play.state.ending:
        play.turn()
        while play.question:
            yield play.question
            play.then((play.question.key, any_answer(play, random)))


def other_values(field):
    if field.annotation is int:
        return [field.default + 1]
    return [value for value in get_args(field.annotation) or (True, False) if value != field.default]


def any_roll(question, random):
    if isinstance(question, Dice):
        return tuple(random.randint(1, question.sides) for _ in range(question.count))
    return random.randrange(question.rows) if isinstance(question, Lookup) else random.randint(1, 100)


def posts(game, words, seed):
    """The game's own lines of each post, with the question that ends it. Every suggestion is taken."""
    random, state, lines, share = Random(seed), game.start(), [], None
    while not game.outcome(state):
        step, answer = game.step(state), None
        while True:
            try:
                item, answer = step.send(answer), None
            except StopIteration:
                break
            if not isinstance(item, Question):
                lines += game.tell(item, words)
                continue
            chosen = isinstance(item, Choose | Decide)
            if isinstance(item, Choose) or not (chosen or (share and share.spend(item))):
                yield lines + game.prompt(state, item, words), item, state
                lines, share = [], allowance(item, game.play.pace == "classic")
                chosen or share.spend(item)
            if chosen:
                share, answer = None, game.answer(state, item, game.menu(state, item).suggestion)
            else:
                answer = any_roll(item, random)
    yield lines, None, state
