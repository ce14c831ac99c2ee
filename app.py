"""Serves the chat page: python app.py [--port N]."""

import sys

from chatbot.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["serve", *sys.argv[1:]]))
