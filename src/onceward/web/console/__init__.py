"""The pages on which people approve requests and see what happened."""
