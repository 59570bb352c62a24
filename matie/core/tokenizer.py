"""A Hugging Face encoder's tokenizer, which an archive keeps and which then needs no torch."""

from functools import cached_property
from typing import Any

from matie.config import ConfigError
from matie.core.model import Files

TOKENIZER_FILE = "tokenizer.json"


class ArchivedTokenizer:
    """It comes from `model_name` until one is loaded from an archive, and is built on first use."""

    def __init__(self, model_name: str) -> None:
        self._name = model_name
        self._saved: bytes | None = None

    @cached_property
    def backend(self) -> Any:
        """A `tokenizers.Tokenizer` that neither pads nor truncates."""
        if self._saved:
            from tokenizers import Tokenizer

            backend = Tokenizer.from_buffer(self._saved)
        else:
            from transformers import AutoTokenizer

            try:
                backend = AutoTokenizer.from_pretrained(self._name).backend_tokenizer
            except OSError as error:
                raise ConfigError(f"model.encoder.model_name: {error}") from None
        backend.no_padding()
        backend.no_truncation()
        return backend

    def save(self) -> Files:
        return {TOKENIZER_FILE: self._saved or self.backend.to_str().encode()}

    def load(self, files: Files) -> None:
        self._saved = files[TOKENIZER_FILE]
