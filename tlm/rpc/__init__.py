"""The gRPC port. A call passes through `relay`, then `server`, then `bee`."""

import os

# Otherwise gRPC would log a line for every failed TLS handshake.
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
