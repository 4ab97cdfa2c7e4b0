"""The gRPC contract, and the stubs that `make proto` writes from it."""
