"""What a player's reply says: a value, nothing, or something that only the GM can settle.

A confident wrong value is the worst fault, so a value needs a known way of answering around it.
"""

from gm_assist.thread.replies.body import is_plain, spoken
from gm_assist.thread.replies.chatter import at_named_post, might_answer
from gm_assist.thread.replies.choices import read_choice
from gm_assist.thread.replies.free_text import read_text
from gm_assist.thread.replies.numbers import read_number

__all__ = ["at_named_post", "is_plain", "might_answer", "read_choice", "read_number", "read_text", "spoken"]
