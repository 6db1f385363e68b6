"""What the nodes beside this folder are built from."""
