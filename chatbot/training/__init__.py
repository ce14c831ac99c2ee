"""Corpora, recipes and metrics. Chatting never imports this package."""
