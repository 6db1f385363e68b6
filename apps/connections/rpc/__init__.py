"""gRPC by server reflection. Importing its modules is slow, so use `lazy.load`."""
