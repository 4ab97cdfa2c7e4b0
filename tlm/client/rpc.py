"""Spelling Bee over gRPC. Each line is one call, so it needs no reactor."""

import getpass
import ssl
import sys
from typing import Any

import grpc

from tlm.client.connection import Address
from tlm.client.prompts import PASSWORD_NEEDED, SERVER_PASSWORD
from tlm.messages import plural
from tlm.proto import bee_pb2 as pb
from tlm.proto.bee_pb2_grpc import BeeServiceStub

CALL_SECONDS = 15
_NO_SERVER = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)
_COMMANDS = ("SUBMIT", "NEW", "JOIN", "STATE", "FOUND", "HELP", "QUIT", "EXIT")
_REASONS = {
    "too short": "a word has 4 letters or more",
    "missing center": "every word uses the letter in brackets",
    "bad letters": "it uses a letter that is not in this puzzle",
    "not in dictionary": "it is not in the dictionary",
    "already found": "it was found already",
}
HELP = """\
Type a word of 4 or more letters that uses the letter in brackets. Commands are in capitals:
  NEW [pangram]  begin another game
  JOIN code      go to a game that has begun
  STATE          show the letters, the score and the words found
  QUIT           disconnect"""


class BeeClient:
    """Turns each typed line into calls on the gRPC stub, and the results into text."""

    def __init__(self, stub: BeeServiceStub, password: str) -> None:
        self._stub = stub
        self._code = ""
        self.score = 0
        self.password = password

    def _call(self, method: Any, request: Any) -> Any:
        metadata = [("tlm-password", self.password)] if self.password else []
        return method(request, timeout=CALL_SECONDS, metadata=metadata)

    def run(self, line: str) -> str | None:
        """The reply to a line, or None if the line ends the session."""
        verb, _, rest = line.removeprefix("/").partition(" ")
        if not (rest or verb in _COMMANDS or line.startswith("/")):
            return self._submit(line)
        match verb.upper(), rest.strip():
            case "SUBMIT", word:
                return self._submit(word)
            case "NEW", typed:
                seed = typed.lower().removeprefix("bee ").removeprefix("pangram=")
                return self.start("" if seed == "bee" else seed)
            case "JOIN", code:
                return self._show(code.upper())
            case (("STATE" | "FOUND"), ""):
                return self._show(self._code or self._new(""))
            case "HELP", _:
                return HELP
            case (("QUIT" | "EXIT"), ""):
                return None
        return "Error: Unknown command. Type a word, or HELP."

    def start(self, seed: str) -> str:
        return self._show(self._new(seed))

    def _new(self, seed: str) -> str:
        request = pb.StartGameRequest(pangram_seed=seed)
        self._code = self._call(self._stub.StartGame, request).game_id
        return self._code

    def _show(self, code: str) -> str:
        game = self._call(self._stub.GetGame, pb.GetGameRequest(game_id=code))
        self._code, self.score = code, game.current_score
        letters = " ".join(f"[{c}]" if c == game.center_letter else c for c in game.letters)
        found = f" Found: {', '.join(game.found)}." if game.found else ""
        return (
            f"Game {code}. Letters: {letters.upper()}\n"
            f"Score: {self.score} of {game.max_score}. Rank: {game.rank}.{found}"
        )

    def _submit(self, word: str) -> str:
        opening = "" if self._code else self.start("") + "\n"
        request = pb.SubmitWordRequest(game_id=self._code, word=word)
        result = self._call(self._stub.SubmitWord, request)
        self.score = max(self.score, result.total_score)
        verdict = f"That does not count: {_REASONS.get(result.reason, result.reason)}."
        if result.valid:
            praise = "Pangram" if result.pangram else "Valid"
            verdict = f"{praise}! +{plural(result.word_score, 'point')}."
        return f"{opening}{verdict} Score: {self.score}"


def _open_channel(target: str, address: Address) -> grpc.Channel:
    if not address.tls:
        return grpc.insecure_channel(target)
    roots = None  # gRPC's own list of authorities.
    if address.ca_file:
        try:
            ssl.create_default_context(cafile=address.ca_file)  # gRPC would not say what is wrong.
            roots = address.ca_file.read_bytes()
        except OSError:
            sys.exit(f"Cannot read a PEM certificate from {address.ca_file}. Check --ca-file.")
    return grpc.secure_channel(target, grpc.ssl_channel_credentials(roots))


def _explain(error: grpc.RpcError, target: str, tls: bool) -> str:
    detail = (error.details() or "").lower()
    if "certificate_verify_failed" in detail:
        return f"The certificate of {target} is not trusted. If it is your own, use --ca-file."
    if "hostname verification" in detail or "not in peer certificate" in detail:
        return f"The certificate of {target} is for another host."
    advice = "Is --grpc on, with --grpc-cert?" if tls else "Is --grpc on? Does it need --tls?"
    return f"No game is served over gRPC at {target} now. {advice}"


def play(address: Address) -> None:
    host, port = address.host, address.port
    on_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

    def say(text: str) -> None:
        for line in text.splitlines():
            safe = "".join(filter(str.isprintable, line))
            print(f"Server> {safe}" if on_terminal else safe, flush=True)

    with _open_channel(target, address) as channel:
        game = BeeClient(BeeServiceStub(channel), address.password)
        # A person gets a puzzle at once. A script may want to choose one first.
        line = "NEW" if on_terminal else _read(on_terminal)
        while True:
            if not (game.password.isascii() and game.password.isprintable()):
                sys.exit("gRPC can carry only a password that is printable ASCII.")
            try:
                if (reply := game.run(line)) is None:
                    break
                say(reply)
            except grpc.RpcError as error:
                if error.code() in _NO_SERVER:
                    sys.exit(_explain(error, target, address.tls))
                if error.code() is grpc.StatusCode.UNAUTHENTICATED:
                    why = "That password was refused." if game.password else PASSWORD_NEEDED
                    game.password = _ask_password(why) if on_terminal else ""
                    if not game.password:
                        sys.exit(f"{why} Put the right one in TLM_PASSWORD.")
                    continue
                say(f"Error: {error.details()}")
            line = _read(on_terminal)
    say(f"Final score: {game.score}")
    print("Connection closed.")


def _ask_password(why: str) -> str:
    print(why, flush=True)
    try:
        return getpass.getpass(SERVER_PASSWORD.prompt).strip()
    except EOFError:
        return ""


def _read(on_terminal: bool) -> str:
    if on_terminal:
        print("Client> ", end="", flush=True)
    line = sys.stdin.buffer.readline()
    return line.decode(errors="replace").replace("\t", " ").strip() if line else "QUIT"
