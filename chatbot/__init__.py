"""An emotional chatbot with six personas, in English and Chinese."""

import os

# Set before the libraries are imported: nothing about the user leaves their machine.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
os.environ.setdefault("OPENVINO_TELEMETRY_OPTOUT", "1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
