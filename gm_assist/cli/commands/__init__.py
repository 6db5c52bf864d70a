"""One module a command, each with a `command`. Heavy imports stay inside it."""

# Here and not in the modules, so that `--help` imports none of them.
SUMMARIES = {
    "Playing": {
        "demo": "Play on a practice board with bot players.",
        "serve": "Open the console, and poll every campaign.",
        "preflight": "Try a board with one post on your test thread.",
        "new": "Create a campaign and draft its opening post.",
        "status": "Show where a campaign stands.",
        "poll": "Fetch the thread now, and act on what is new.",
        "approve": "Send the draft, and read it back.",
        "decide": "Answer the GM's pending decision.",
        "write": "Add your own text to the draft, or pages to the queue.",
        "set": "Override a value of the game, or set a counter.",
        "sheet": "Show the values, and keep secrets, tables and notes.",
        "queue": "List, move or drop the prepared pages.",
        "revise": "Take up a changed scenario in mid-campaign.",
        "export": "Write a campaign's log, まとめ page or scenarios.",
        "backup": "Save a campaign under a passphrase.",
        "restore": "Bring a backup back, and catch up from its thread.",
    },
    "On any thread": {
        "audit": "Check a campaign's rolls from its threads alone.",
        "read": "Show a thread's posts.",
        "anchor": "Find which replies an anchor takes.",
        "trip": "Show a key's trip, and whether it is weak.",
        "roll": "Roll dice in BCDice's notation.",
    },
    "Writing a scenario": {
        "init": "Write a small dungeon to start from.",
        "check": "Check a scenario or a config file.",
        "simulate": "Play a dungeon many times, to see how it goes.",
        "odds": "Work out a battle's exact odds.",
        "import": "Turn a Satasupe sheet or table into TOML.",
    },
}
