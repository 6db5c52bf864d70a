"""The real `serve`, in a process of its own."""

import os
import re
import subprocess
import sys

CONFIG = "[board]\npost_interval = 0\npoll_interval = 0.1\n"


class Program:
    def __init__(self, home, config=CONFIG):
        self.home, self.port = home, 0
        (home / "config.toml").write_text(config, encoding="utf-8")

    def start(self):
        command = [sys.executable, "-m", "gm_assist", "serve", "--no-browser", "--port", str(self.port)]
        environment = os.environ | {"GM_ASSIST_HOME": str(self.home), "GM_ASSIST_LANG": "en"}
        self.process = subprocess.Popen(
            command,
            cwd=self.home,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        address = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        self.url, self.port = address.group(0, 1)

    def kill(self):
        """Returns whatever it printed after starting."""
        self.process.kill()
        return self.process.communicate()[0]
