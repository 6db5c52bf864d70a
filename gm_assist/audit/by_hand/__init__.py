"""The audit of threads that were run by hand, with no record of ours.

Their wording is free, so everything here is a reading of it. An error needs a reading that leaves
no doubt; anything less is a warning.
"""

from gm_assist.audit.by_hand.grading import audit_by_hand

__all__ = ["audit_by_hand"]
