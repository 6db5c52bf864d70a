"""From the published game, the replies and what the GM did, to the posts that the GM approves."""
