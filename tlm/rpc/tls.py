"""The gRPC port's certificate."""

import ssl
from pathlib import Path

from tlm.net.endpoints import ListenError


def read_key_and_chain(key: Path | None, chain: Path) -> tuple[bytes, bytes]:
    """Read and validate the TLS files. Given bad ones, gRPC would only say that it cannot bind."""
    key = key or chain
    for path in (chain, key):
        if not path.is_file():
            raise ListenError(f"There is no file {path}. Check --grpc-cert and --grpc-key.")
    try:
        # The empty password stops OpenSSL from asking for one on the terminal.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(chain, key, password="")
        return key.read_bytes(), chain.read_bytes()
    except ssl.SSLError:
        cause = "they must be a PEM certificate and its own key, with no passphrase"
    except OSError as error:
        cause = str(error.strerror)
    raise ListenError(
        f"Cannot use {chain} and {key} for TLS: {cause}. Check --grpc-cert and --grpc-key."
    )
