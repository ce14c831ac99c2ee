"""The commands of `python -m chatbot`."""
