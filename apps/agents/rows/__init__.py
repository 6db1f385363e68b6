"""What “Model per row” is made of."""
