"""Turns a text, or a query and a text, into the numbers that a model reads."""

import base64
from pathlib import Path
from typing import Protocol

import msgspec

Tokens = tuple[list[int], list[int]]
"""Their ids, and which of the two texts each is from."""


class Tokenizer(Protocol):
    def encode(self, first: str, second: str | None = None) -> Tokens: ...


class _Kind(msgspec.Struct):
    type: str = ""
    precompiled_charsmap: str = ""
    unk_id: int | None = None
    vocab: msgspec.Raw = msgspec.Raw()


class _Described(msgspec.Struct):
    model: _Kind
    normalizer: _Kind | None = None


class _AsDescribed:
    def __init__(self, file: Path, longest: int) -> None:
        import tokenizers

        tokenizer = tokenizers.Tokenizer.from_file(file)
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(max_length=longest)
        self._tokenizer = tokenizer.compile()

    def encode(self, first: str, second: str | None = None) -> Tokens:
        # Archive text that spells "[SEP]" must stay text.
        encoding = self._tokenizer.encode(first if second is None else (first, second), encode_special_tokens=True)
        return encoding.ids, encoding.type_ids


class _XlmRoberta:
    """tokenizers takes 300 MB for this vocabulary of 250,000 pieces, and sentencepiece a tenth of that."""

    _START, _END = 0, 2

    def __init__(self, model: _Kind, charsmap: str, longest: int) -> None:
        from sentencepiece import SentencePieceProcessor, sentencepiece_model_pb2

        proto = sentencepiece_model_pb2.ModelProto()
        proto.normalizer_spec.precompiled_charsmap = base64.b64decode(charsmap)
        kinds = proto.SentencePiece
        for number, (piece, score) in enumerate(msgspec.json.decode(model.vocab, type=list[tuple[str, float]])):
            # The special tokens have no score. As control pieces they are never read out of a text.
            kind = kinds.UNKNOWN if number == model.unk_id else kinds.NORMAL if score else kinds.CONTROL
            proto.pieces.add(piece=piece, score=score, type=kind)
        serialised = proto.SerializeToString()
        del proto
        self._processor, self._longest = SentencePieceProcessor(model_proto=serialised), longest

    def encode(self, first: str, second: str | None = None) -> Tokens:
        ids = [self._START, *self._processor.encode(first)]
        if second is not None:
            ids = [*ids[: self._longest // 2], self._END, self._END, *self._processor.encode(second)]
        ids = [*ids[: self._longest - 1], self._END]
        return ids, [0] * len(ids)


def tokenizer_in(folder: Path, longest: int) -> Tokenizer:
    file = folder / "tokenizer.json"
    described = msgspec.json.decode(file.read_bytes(), type=_Described)
    if described.model.type == "Unigram" and described.normalizer and described.normalizer.precompiled_charsmap:
        return _XlmRoberta(described.model, described.normalizer.precompiled_charsmap, longest)
    return _AsDescribed(file, longest)
