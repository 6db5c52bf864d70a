"""How much one reply may decide: one announced percentile roll, one table roll, and any other dice.

A driver drops the allowance at the next decision by anyone, who could otherwise choose with the
dice in view. The live game and the simulator share this, so they agree on the number of waits.
"""

from dataclasses import dataclass

from gm_assist.rules.engine import Chance, Choose, Lookup, Percent


@dataclass(slots=True)
class Allowance:
    rates: tuple[int, ...]
    table: bool

    def spend(self, question: Chance) -> bool:
        """Take the question's share, or say that it needs a new reply."""
        covered = True
        if isinstance(question, Percent):
            covered, self.rates = question.rate in self.rates, ()
        elif isinstance(question, Lookup):
            covered, self.table = self.table, False
        return covered


def allowance(opener: Chance | Choose, classic: bool) -> Allowance:
    """What the reply to `opener` is good for. Its rates are the stakes that the ask must state."""
    if isinstance(opener, Percent):
        return Allowance((opener.rate,), table=not classic)
    if isinstance(opener, Lookup):
        return Allowance(() if classic else opener.rates, table=True)
    return Allowance((), table=False)
