"""From the thread to the journal. Reading a post of ours back is the only thing that publishes it."""
