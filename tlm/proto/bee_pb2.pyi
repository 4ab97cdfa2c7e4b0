from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class StartGameRequest(_message.Message):
    __slots__ = ("pangram_seed",)
    PANGRAM_SEED_FIELD_NUMBER: _ClassVar[int]
    pangram_seed: str
    def __init__(self, pangram_seed: _Optional[str] = ...) -> None: ...

class StartGameResponse(_message.Message):
    __slots__ = ("game_id", "letters", "center_letter", "current_score")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    LETTERS_FIELD_NUMBER: _ClassVar[int]
    CENTER_LETTER_FIELD_NUMBER: _ClassVar[int]
    CURRENT_SCORE_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    letters: _containers.RepeatedScalarFieldContainer[str]
    center_letter: str
    current_score: int
    def __init__(self, game_id: _Optional[str] = ..., letters: _Optional[_Iterable[str]] = ..., center_letter: _Optional[str] = ..., current_score: _Optional[int] = ...) -> None: ...

class SubmitWordRequest(_message.Message):
    __slots__ = ("game_id", "word")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    word: str
    def __init__(self, game_id: _Optional[str] = ..., word: _Optional[str] = ...) -> None: ...

class SubmitWordResponse(_message.Message):
    __slots__ = ("valid", "reason", "word_score", "pangram", "total_score")
    VALID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    WORD_SCORE_FIELD_NUMBER: _ClassVar[int]
    PANGRAM_FIELD_NUMBER: _ClassVar[int]
    TOTAL_SCORE_FIELD_NUMBER: _ClassVar[int]
    valid: bool
    reason: str
    word_score: int
    pangram: bool
    total_score: int
    def __init__(self, valid: _Optional[bool] = ..., reason: _Optional[str] = ..., word_score: _Optional[int] = ..., pangram: _Optional[bool] = ..., total_score: _Optional[int] = ...) -> None: ...

class GetGameRequest(_message.Message):
    __slots__ = ("game_id",)
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    def __init__(self, game_id: _Optional[str] = ...) -> None: ...

class GetGameResponse(_message.Message):
    __slots__ = ("letters", "center_letter", "current_score", "max_score", "rank", "found", "over")
    LETTERS_FIELD_NUMBER: _ClassVar[int]
    CENTER_LETTER_FIELD_NUMBER: _ClassVar[int]
    CURRENT_SCORE_FIELD_NUMBER: _ClassVar[int]
    MAX_SCORE_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    FOUND_FIELD_NUMBER: _ClassVar[int]
    OVER_FIELD_NUMBER: _ClassVar[int]
    letters: _containers.RepeatedScalarFieldContainer[str]
    center_letter: str
    current_score: int
    max_score: int
    rank: str
    found: _containers.RepeatedScalarFieldContainer[str]
    over: bool
    def __init__(self, letters: _Optional[_Iterable[str]] = ..., center_letter: _Optional[str] = ..., current_score: _Optional[int] = ..., max_score: _Optional[int] = ..., rank: _Optional[str] = ..., found: _Optional[_Iterable[str]] = ..., over: _Optional[bool] = ...) -> None: ...
