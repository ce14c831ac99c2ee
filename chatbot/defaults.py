"""Defaults that the command line shows without loading a library."""

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
PORT = 7860
