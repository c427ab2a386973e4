"""What a question asks, as a typed `Query`, and reading one from English."""
