"""The cross-encoders. The only package that imports onnxruntime, tokenizers and huggingface-hub, and lazily."""
